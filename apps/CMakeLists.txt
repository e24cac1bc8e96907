find_package(CLI11 REQUIRED)

# The command and the viewer take the same flags.
add_library(nusselt_arguments STATIC cli/arguments.cpp cli/light_arguments.cpp cli/option_groups.cpp
    cli/solar_arguments.cpp)
nusselt_target_defaults(nusselt_arguments)
target_include_directories(nusselt_arguments PUBLIC cli)
target_link_libraries(nusselt_arguments PUBLIC nusselt_static PRIVATE CLI11::CLI11)

add_executable(nusselt_cli cli/child.cpp cli/commands.cpp cli/doctor.cpp cli/examination.cpp cli/light_output.cpp
    cli/main.cpp cli/progress_bar.cpp cli/shared_work.cpp cli/signals.cpp cli/sky_command.cpp cli/summary.cpp)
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
    add_executable(nusselt-view view/canvas.cpp view/inspector.cpp view/main.cpp view/navigator.cpp view/paint.cpp
        view/panel.cpp view/viewer.cpp view/worker.cpp)
    nusselt_target_defaults(nusselt-view)
    nusselt_embed(nusselt-view apps/view/scene.frag apps/view/scene.vert kernels/display/tone_curve.glsl)
    list(TRANSFORM ImGui_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backends)
    target_include_directories(nusselt-view SYSTEM PRIVATE ${backends})
    target_link_libraries(nusselt-view PRIVATE
        nusselt_arguments PkgConfig::ImGui PkgConfig::Stb GLEW::GLEW OpenGL::OpenGL glfw glm::glm fmt::fmt)
endif()
