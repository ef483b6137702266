# A user's project, which takes ramify from a source folder, from a git repository, or else from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(FOLDER)
    add_subdirectory(${FOLDER} ramify)
elseif(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(ramify GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(ramify)
else()
    find_package(ramify ${VERSION} REQUIRED ${COMPONENTS})
    find_package(ramify REQUIRED) # as another part of a large project would
endif()

if(ramify_SOURCE_DIR)
    get_directory_property(targets DIRECTORY ${ramify_SOURCE_DIR} BUILDSYSTEM_TARGETS)
    get_directory_property(folders DIRECTORY ${ramify_SOURCE_DIR} SUBDIRECTORIES)
    if(NOT targets STREQUAL "ramify" OR folders OR CMAKE_BUILD_TYPE)
        message(FATAL_ERROR "ramify's own build leaked into its parent: ${targets} ${folders} ${CMAKE_BUILD_TYPE}")
    endif()
endif()

add_executable(consumer main.cpp)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wconversion -Wshadow -Werror)
target_link_libraries(consumer PRIVATE ramify::ramify)
