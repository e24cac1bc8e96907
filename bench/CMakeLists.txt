find_package(benchmark REQUIRED)

add_executable(nusselt-bench main.cpp raster_benchmarks.cpp)
nusselt_target_defaults(nusselt-bench)
target_link_libraries(nusselt-bench PRIVATE nusselt_scenes nusselt_internals benchmark::benchmark)
