# scripts/install-packages names the Debian and Ubuntu package for each of these.
find_package(OpenCL REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(GLEW REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(OpenMP REQUIRED)
find_package(embree REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(Stb REQUIRED IMPORTED_TARGET stb)
find_package(ZLIB REQUIRED)
find_path(CLIPPER_INCLUDE_DIR polyclipping/clipper.hpp REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_path(MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPT_LIBRARY meshoptimizer REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)
find_path(TINYEXR_INCLUDE_DIR tinyexr.h REQUIRED)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)
find_file(NUSSELT_FONT DejaVuSans.ttf PATHS /usr/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF REQUIRED)
if(NUSSELT_WITH_VULKAN)
    find_package(Vulkan)
endif()

# What the library's sources, and the tests and benchmarks that look inside it, are compiled with.
add_library(nusselt_internals INTERFACE)
target_include_directories(nusselt_internals INTERFACE ${PROJECT_SOURCE_DIR}/lib/src)
target_include_directories(nusselt_internals SYSTEM INTERFACE
    ${CLIPPER_INCLUDE_DIR} ${DRACO_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR} ${MESHOPT_INCLUDE_DIR}
    ${TINYGLTF_INCLUDE_DIR} ${TINYEXR_INCLUDE_DIR})
target_link_libraries(nusselt_internals INTERFACE
    OpenCL::OpenCL OpenGL::OpenGL OpenGL::EGL OpenGL::GLX OpenGL::GLU GLEW::GLEW glfw glm::glm
    OpenMP::OpenMP_CXX embree fmt::fmt nlohmann_json::nlohmann_json PkgConfig::Minizip
    Eigen3::Eigen ICU::uc PkgConfig::Stb ZLIB::ZLIB pugixml::pugixml
    ${CLIPPER_LIBRARY} ${MESHOPT_LIBRARY} ${TINYGLTF_LIBRARY} ${TINYEXR_LIBRARY}
    # Last, because it exports other versions of TinyGLTF and stb, which must not be found first.
    ${DRACO_LIBRARY})
target_compile_definitions(nusselt_internals INTERFACE NUSSELT_EMBREE_MAJOR=${embree_VERSION_MAJOR})
# In a build without optimisation, fmt turns some on for what follows it, and that breaks Eigen.
target_compile_options(nusselt_internals INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-DFMT_GCC_PRAGMA(x)=>")
if(NUSSELT_WITH_VULKAN AND Vulkan_FOUND)
    target_link_libraries(nusselt_internals INTERFACE Vulkan::Vulkan)
    target_compile_definitions(nusselt_internals INTERFACE NUSSELT_WITH_VULKAN)
endif()
