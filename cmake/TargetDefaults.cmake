# Language level, warnings and sanitizers, for each of our own targets.
function(nusselt_target_defaults target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
        $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>
        $<$<BOOL:${NUSSELT_WERROR}>:-Werror>)
    # Most of a compiler's time goes to headers, so the sources of each layer are joined. So are a
    # program's, but for the tests of the engine, which are half of all tests.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${NUSSELT_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        set(group all)
        if(NUSSELT_UNITS_FOR_LINT)
            # Each unit costs clang-tidy ten seconds. X11's macros keep the devices apart.
            string(REGEX MATCH "device/" folder ${source})
            string(MAKE_C_IDENTIFIER "in_${folder}" group)
        elseif(source MATCHES "^src/([^/]+)/")
            set(group ${CMAKE_MATCH_1})
        elseif(source MATCHES "^engine/")
            set(group engine)
        endif()
        file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
        if(NOT path IN_LIST NUSSELT_EDITED)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
    if(NUSSELT_SANITIZE)
        # The checks on every pointer would double the time, and AddressSanitizer finds most of what they would.
        set(flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
            -fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)
        target_compile_options(${target} PRIVATE ${flags} -fno-omit-frame-pointer)
        target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
        target_link_options(${target} PUBLIC ${flags})
    endif()
endfunction()

# The headers that nearly every source needs.
function(nusselt_precompile target)
    if(NUSSELT_UNITY_BUILD)
        target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory>
            <numeric> <optional> <set> <span> <stop_token> <fmt/format.h> <glm/glm.hpp> ${PROJECT_SOURCE_DIR}/lib/include/nusselt/nusselt.hpp
            ${ARGN})
    endif()
endfunction()

# kernels/gl/cull.comp becomes "kernels/gl/cull.comp.hpp", which holds nusselt::kernels::cull_comp.
function(nusselt_embed target)
    foreach(kernel IN LISTS ARGN)
        get_filename_component(name ${kernel} NAME)
        string(MAKE_C_IDENTIFIER ${name} name)
        set(header ${CMAKE_CURRENT_BINARY_DIR}/${kernel}.hpp)
        add_custom_command(OUTPUT ${header}
            COMMAND ${CMAKE_COMMAND} -DINPUT=${PROJECT_SOURCE_DIR}/${kernel} -DOUTPUT=${header} -DNAME=${name}
                    -P ${PROJECT_SOURCE_DIR}/cmake/EmbedKernel.cmake
            DEPENDS ${PROJECT_SOURCE_DIR}/${kernel} ${PROJECT_SOURCE_DIR}/cmake/EmbedKernel.cmake
            VERBATIM)
        list(APPEND headers ${header})
    endforeach()
    add_custom_target(${target}_kernels DEPENDS ${headers})
    add_dependencies(${target} ${target}_kernels)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
