file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
if(NUSSELT_WITH_VULKAN AND Vulkan_FOUND)
    list(FILTER sources EXCLUDE REGEX "external_memory_absent")
else()
    list(FILTER sources EXCLUDE REGEX "device/vulkan/|external_memory[.]")
endif()

# Either would keep the loops for rays and pairs from being vectorised.
set_source_files_properties(src/backends/embree/packet.cpp src/backends/contour/pairs.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)

set_source_files_properties(src/formats/images/lettering.cpp PROPERTIES
    COMPILE_DEFINITIONS NUSSELT_FONT="${NUSSELT_FONT}" SKIP_PRECOMPILE_HEADERS ON)

add_library(nusselt_objects OBJECT ${sources})
nusselt_target_defaults(nusselt_objects)
nusselt_precompile(nusselt_objects)
target_compile_definitions(nusselt_objects PRIVATE NUSSELT_VERSION="${PROJECT_VERSION}")
set_target_properties(nusselt_objects PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels/*/*)
nusselt_embed(nusselt_objects ${kernels})
# The kernels for pairs are C++ too.
target_include_directories(nusselt_objects PRIVATE include app_support ${PROJECT_SOURCE_DIR})
target_link_libraries(nusselt_objects PRIVATE nusselt_internals)

add_library(nusselt SHARED $<TARGET_OBJECTS:nusselt_objects>)
add_library(Nusselt::nusselt ALIAS nusselt)
nusselt_target_defaults(nusselt)
# C++ structs may gain fields from one version to the next, so C++ programs are rebuilt for each.
set_target_properties(nusselt PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(nusselt PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(nusselt PRIVATE nusselt_internals)
target_link_options(nusselt PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# For our own programs and tests, which reach what is not exported.
add_library(nusselt_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:nusselt_objects>)
nusselt_target_defaults(nusselt_static)
target_include_directories(nusselt_static PUBLIC include app_support)
target_link_libraries(nusselt_static PRIVATE nusselt_internals)
