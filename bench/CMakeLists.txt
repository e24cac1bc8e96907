find_package(benchmark REQUIRED)

add_executable(nusselt-bench daylight_benchmarks.cpp engine_benchmarks.cpp error_benchmarks.cpp main.cpp prepared_benchmarks.cpp
    live_benchmarks.cpp radiosity_benchmarks.cpp raster_benchmarks.cpp scene_benchmarks.cpp solar_benchmarks.cpp
    heat_benchmarks.cpp rasteriser_benchmarks.cpp tolerance_benchmarks.cpp drawing.cpp workloads.cpp)
nusselt_target_defaults(nusselt-bench)
nusselt_embed(nusselt-bench scenes/box.obj scenes/box.mtl)
if(TARGET nusselt_viewer)
    target_compile_definitions(nusselt-bench PRIVATE NUSSELT_HAS_VIEWER)
    target_link_libraries(nusselt-bench PRIVATE nusselt_viewer)
endif()
target_link_libraries(nusselt-bench PRIVATE nusselt_scenes nusselt_internals benchmark::benchmark)
