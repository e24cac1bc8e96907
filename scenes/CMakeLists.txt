# Scenes that are made by code, for the tests and the benchmarks.
add_library(nusselt_scenes STATIC furnace.cpp generated.cpp office_floor.cpp)
nusselt_target_defaults(nusselt_scenes)
target_include_directories(nusselt_scenes PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(nusselt_scenes PUBLIC nusselt_static)
