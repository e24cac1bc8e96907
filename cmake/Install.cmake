include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Nusselt)
install(TARGETS nusselt EXPORT Nusselt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# The library is shared and its headers need no other, so the package is just its target.
install(EXPORT Nusselt NAMESPACE Nusselt:: FILE NusseltConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(NusseltConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/NusseltConfigVersion.cmake DESTINATION ${package_folder})

# Relative to the file itself, so that the prefix may change after configuring.
file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/nusselt.pc.in nusselt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/nusselt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

foreach(program nusselt_cli nusselt-view)
    if(TARGET ${program})
        install(TARGETS ${program})
    endif()
endforeach()
set(manual_folder ${CMAKE_INSTALL_DATADIR}/doc/nusselt)
install(FILES LICENSE DESTINATION ${manual_folder} RENAME copyright)
install(FILES README.md CONTRIBUTING.md DESTINATION ${manual_folder})
install(DIRECTORY docs examples DESTINATION ${manual_folder})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The Nusselt authors")
    set(CPACK_PACKAGE_DESCRIPTION "View factors for radiosity, heat transfer, and sun and sky on buildings.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION science)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # Without a driver it computes on the CPU.
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, vulkan-icd")
    include(CPack)
endif()
