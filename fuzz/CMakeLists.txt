# The libFuzzer targets. They are a project of their own, since they need clang and its sanitizers: see ./run.
cmake_minimum_required(VERSION 3.25)
project(ramify_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(root ${PROJECT_SOURCE_DIR}/..)

include(${root}/cmake/dependencies.cmake)
ramify_need_boost()
ramify_need_csv()
add_subdirectory(${root} ramify)

add_compile_options(-O1 -gline-tables-only -Wall -Wextra -Wconversion -Wshadow -D_GLIBCXX_ASSERTIONS
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
include_directories(${root}/examples ${root}/tests)
link_libraries(ramify::ramify)

# The readers, and the code that first uses what they read.
set(readers common/csv.cpp common/entries.cpp common/text.cpp common/words.cpp cube/facelets.cpp cube/scramble.cpp
            grid/input.cpp photosynthesis/contestant.cpp photosynthesis/replay.cpp tiles/input.cpp tiles/layout.cpp
            tiles/puzzles.cpp tsptw/input.cpp tsptw/network.cpp tsptw/walk_bound.cpp)
list(TRANSFORM readers PREPEND ${root}/examples/)
add_library(readers STATIC ${readers})
target_link_libraries(readers PRIVATE libcsv::libcsv)
target_precompile_headers(readers PRIVATE <algorithm> <cmath> <optional> <sstream> <string> <vector>)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM target)
    add_executable(${target} ${source})
    target_link_libraries(${target} PRIVATE readers)
    target_precompile_headers(${target} REUSE_FROM readers)
endforeach()
