# Settings for the project's own programs. None of this reaches a user of ramify::ramify.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(RAMIFY_CCACHE ccache)
if(RAMIFY_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${RAMIFY_CCACHE})
endif()

if(RAMIFY_SANITIZE)
    add_compile_options(-fsanitize=${RAMIFY_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${RAMIFY_SANITIZE})
    add_compile_definitions(RAMIFY_SANITIZED) # see tests/support/sanitized.hpp
endif()

add_library(ramify_warnings INTERFACE)
target_compile_options(ramify_warnings INTERFACE -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${RAMIFY_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 sees an impossible overlap in "literal" + std::string.
    target_compile_options(ramify_warnings INTERFACE -Wno-restrict)
endif()

add_library(ramify_tuning INTERFACE)
target_compile_options(ramify_tuning INTERFACE $<$<BOOL:${RAMIFY_NATIVE}>:-march=native>)

# Runs a program and measures it, for the tests and the benchmarks.
add_library(ramify_process STATIC EXCLUDE_FROM_ALL tests/support/process.cpp)
target_compile_options(ramify_process PRIVATE -O0)
target_include_directories(ramify_process PUBLIC tests)
target_compile_definitions(ramify_process PRIVATE RAMIFY_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  RAMIFY_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(ramify_process PRIVATE ramify_warnings)

# A test or benchmark called NAME_... gets the compiled parts of the example NAME, and may run its program.
function(ramify_use_example target)
    target_link_libraries(${target} PRIVATE ramify_common ramify_warnings ramify_tuning)
    string(REGEX MATCH "^[^_]+" example ${target})
    if(TARGET ${example}_parts)
        target_link_libraries(${target} PRIVATE ${example}_parts)
    endif()
    if(TARGET ${example})
        add_dependencies(${target} ${example})
    endif()
endfunction()
