find_package(GTest REQUIRED)
find_package(Vulkan REQUIRED)

add_library(nusselt_test_layer SHARED
    layer/external_memory.cpp layer/faults.cpp layer/gl_sharing.cpp layer/gpu_reset.cpp layer/layer.cpp
    layer/shared_objects.cpp)
nusselt_target_defaults(nusselt_test_layer)
target_include_directories(nusselt_test_layer PUBLIC .)
target_link_libraries(nusselt_test_layer PRIVATE GLEW::GLEW OpenGL::OpenGL Vulkan::Vulkan
    nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(FILTER sources EXCLUDE REGEX "^layer/|^fuzz/main")
add_executable(nusselt-tests ${sources})
nusselt_target_defaults(nusselt-tests)
nusselt_precompile(nusselt-tests <gtest/gtest.h>)
target_link_libraries(nusselt-tests PRIVATE nusselt_scenes nusselt_internals nusselt_test_layer GTest::gtest)

include(GoogleTest)
gtest_discover_tests(nusselt-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Mesa draws with OpenGL's own pipeline unless it is told otherwise.
set(on_compute HardGeometry.*/raster Skydome.*/raster SkyColumns.*/raster ClosedForms.Point*/raster
    ClosedForms.Shapiro*/raster Contexts.TheCallers*)
list(JOIN on_compute : on_compute)
add_test(NAME compute_rasteriser COMMAND nusselt-tests --rasteriser=compute --gtest_filter=${on_compute}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

enable_language(C)
add_executable(nusselt-c-test c/interface_test.c)
nusselt_target_defaults(nusselt-c-test)
target_link_libraries(nusselt-c-test PRIVATE Nusselt::nusselt)
add_test(NAME c_interface COMMAND nusselt-c-test)

# Oclgrind and AddressSanitizer each have to be loaded first.
if(NOT NUSSELT_SANITIZE)
    add_test(NAME oclgrind COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cl/under-oclgrind $<TARGET_FILE:nusselt-tests>)
    set_tests_properties(oclgrind PROPERTIES SKIP_RETURN_CODE 77)
endif()

# Compiled in every build, so that it cannot rot; only the preset fuzz links it.
add_library(nusselt_fuzz_main OBJECT fuzz/main.cpp)
nusselt_target_defaults(nusselt_fuzz_main)
target_include_directories(nusselt_fuzz_main PRIVATE .)
if(NUSSELT_FUZZ)
    add_executable(nusselt-fuzz fuzz/targets.cpp)
    nusselt_target_defaults(nusselt-fuzz)
    target_include_directories(nusselt-fuzz PRIVATE .)
    target_link_libraries(nusselt-fuzz PRIVATE nusselt_fuzz_main nusselt_static nusselt_internals -fsanitize=fuzzer)
endif()

if(NUSSELT_BUILD_APPS)
    # The system's own Python is the one that its packages of SciPy and pytest are for.
    find_program(NUSSELT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
    file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
    foreach(script IN LISTS scripts)
        get_filename_component(name ${script} NAME_WE)
        add_test(NAME cli.${name} COMMAND ${NUSSELT_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${script})
        set_tests_properties(cli.${name} PROPERTIES
            ENVIRONMENT "NUSSELT=$<TARGET_FILE:nusselt_cli>;NUSSELT_TEST_LAYER=$<TARGET_FILE:nusselt_test_layer>;NUSSELT_LIBRARY=$<TARGET_FILE:nusselt>"
            SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
    endforeach()
    # It builds with every core.
    set_tests_properties(cli.test_install PROPERTIES RUN_SERIAL ON)
endif()
