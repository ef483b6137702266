# `cmake --install` copies the headers and a package for find_package(ramify).
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/ramify)
write_basic_package_version_file(ramify-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS ramify EXPORT ramify-targets)
install(EXPORT ramify-targets NAMESPACE ramify:: DESTINATION ${package_folder})
install(FILES cmake/ramify-config.cmake ${PROJECT_BINARY_DIR}/ramify-config-version.cmake DESTINATION ${package_folder})
