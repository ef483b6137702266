# A user's project, which takes ramify from a source folder if it is given one, and else from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(RAMIFY_SOURCE)
    add_subdirectory(${RAMIFY_SOURCE} ramify)
    if(TARGET ramify_warnings OR CMAKE_BUILD_TYPE)
        message(FATAL_ERROR "ramify's own build settings leaked into its parent")
    endif()
else()
    find_package(ramify 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wconversion -Wshadow -Werror)
target_link_libraries(consumer PRIVATE ramify::ramify)
