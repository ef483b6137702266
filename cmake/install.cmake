# `cmake --install` copies the headers, and what find_package and pkg-config look for. The result can be moved.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/ramify)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/ramify)
write_basic_package_version_file(ramify-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(TARGETS ramify EXPORT ramify-targets)
install(EXPORT ramify-targets NAMESPACE ramify:: DESTINATION ${package_folder})
install(FILES cmake/ramify-config.cmake ${PROJECT_BINARY_DIR}/ramify-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ramify.pc.in ramify.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ramify.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

# `cpack` packs the same files. A parent project has packages of its own.
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # Nothing that is installed has to be built.
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME ramify-${PROJECT_VERSION})
    set(CPACK_PACKAGE_CONTACT "The ramify maintainers")
    set(CPACK_PACKAGE_DESCRIPTION "A header-only C++20 library: BFS, A*, branch and bound, beam search and more.")
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
    set(CPACK_VERBATIM_VARIABLES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_NAME libramify-dev)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE all)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-12-dev | libstdc++-dev")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libboost-dev (>= 1.81) | libboost1.81-dev")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libopenmpi-dev, openmpi-bin")
    include(CPack)
endif()
