# Builds on its own against an installed Nusselt, or as a part of Nusselt's tree.
cmake_minimum_required(VERSION 3.22)
project(NusseltExamples LANGUAGES C CXX)

if(NOT TARGET Nusselt::nusselt)
    find_package(Nusselt 0.1 REQUIRED)
endif()

add_executable(example-start start.cpp)
target_link_libraries(example-start PRIVATE Nusselt::nusselt)

add_executable(example-shooter shooter.cpp)
target_link_libraries(example-shooter PRIVATE Nusselt::nusselt)

add_executable(example-heat heat.c)
target_link_libraries(example-heat PRIVATE Nusselt::nusselt)

find_package(glfw3 3.3)
find_package(OpenGL COMPONENTS OpenGL)
if(TARGET glfw AND TARGET OpenGL::OpenGL)
    add_executable(example-renderer renderer.cpp)
    target_link_libraries(example-renderer PRIVATE Nusselt::nusselt glfw OpenGL::OpenGL)
endif()
