find_package(CLI11 REQUIRED)

# The command and the viewer take the same flags.
add_library(nusselt_arguments STATIC cli/arguments.cpp cli/daylight_arguments.cpp cli/light_arguments.cpp cli/option_groups.cpp
    cli/ranges.cpp cli/solar_arguments.cpp)
nusselt_target_defaults(nusselt_arguments)
target_include_directories(nusselt_arguments PUBLIC cli)
target_link_libraries(nusselt_arguments PUBLIC nusselt_static PRIVATE CLI11::CLI11)

add_executable(nusselt_cli cli/advice.cpp cli/child.cpp cli/commands.cpp cli/daylight_command.cpp cli/doctor.cpp
    cli/examination.cpp cli/light_output.cpp cli/main.cpp cli/overwriting.cpp cli/progress_bar.cpp cli/results_stream.cpp
    cli/shared_work.cpp cli/signals.cpp cli/sky_command.cpp cli/summary.cpp)
nusselt_target_defaults(nusselt_cli)
set_target_properties(nusselt_cli PROPERTIES OUTPUT_NAME nusselt)
target_link_libraries(nusselt_cli PRIVATE
    nusselt_arguments fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)

# They hardly compute, and take half as long to compile this way.
foreach(target nusselt_arguments nusselt_cli)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
endforeach()

if(NUSSELT_WITH_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI COMPONENTS CXX)
endif()
if(NUSSELT_WITH_MPI AND MPI_CXX_FOUND)
    target_sources(nusselt_cli PRIVATE cli/ranks_mpi.cpp)
    target_link_libraries(nusselt_cli PRIVATE MPI::MPI_CXX)
else()
    target_sources(nusselt_cli PRIVATE cli/ranks_alone.cpp)
endif()

if(NUSSELT_WITH_VIEWER)
    pkg_check_modules(ImGui IMPORTED_TARGET imgui)
endif()
if(NUSSELT_WITH_VIEWER AND ImGui_FOUND)
    # The benchmark opens a viewer too.
    add_library(nusselt_viewer STATIC view/canvas.cpp view/inspector.cpp view/navigator.cpp view/paint.cpp
        view/panel.cpp view/saving.cpp view/survey.cpp view/viewer.cpp view/viewer_editing.cpp view/window.cpp
        view/worker.cpp)
    nusselt_target_defaults(nusselt_viewer)
    nusselt_embed(nusselt_viewer apps/view/scene.frag apps/view/scene.vert kernels/display/tone_curve.glsl)
    list(TRANSFORM ImGui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)
    target_include_directories(nusselt_viewer SYSTEM PRIVATE ${backends})
    target_include_directories(nusselt_viewer INTERFACE .)
    # stb comes before the library, whose Draco exports another version of it.
    target_link_libraries(nusselt_viewer PUBLIC
        PkgConfig::ImGui PkgConfig::Stb nusselt_arguments GLEW::GLEW OpenGL::OpenGL glfw glm::glm fmt::fmt)

    add_executable(nusselt-view view/main.cpp)
    nusselt_target_defaults(nusselt-view)
    target_link_libraries(nusselt-view PRIVATE nusselt_viewer)
endif()
