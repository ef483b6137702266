# What is worth trying with every compiler: the headers, and the messages for mistakes in a model.

# The MPI headers need more than the library does, and have tests of their own.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(FILTER headers EXCLUDE REGEX "^ramify/mpi/")

# Every header compiles alone. Boost is left out, since what it includes would hide what a header forgot.
foreach(kind IN ITEMS public detail)
    add_library(${kind}_headers_alone OBJECT)
    target_compile_definitions(${kind}_headers_alone PRIVATE RAMIFY_NO_BOOST)
    target_link_libraries(${kind}_headers_alone PRIVATE ramify_unoptimised)
endforeach()
# The private ones are many, and no user includes them, so they are left to .ci/run.
set_target_properties(detail_headers_alone PROPERTIES EXCLUDE_FROM_ALL ON)
# A private header is only ever reached through a public one, so the standard headers may be precompiled for it.
target_precompile_headers(detail_headers_alone PRIVATE <algorithm> <chrono> <cmath> <functional> <memory> <thread>)
foreach(header IN LISTS headers)
    set(kind public)
    if(header MATCHES /detail/)
        set(kind detail)
    endif()
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(${kind}_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

# A program that uses every driver gives no warning, and links with two more files that include every header twice.
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE lines)
string(CONCAT lines ${lines} ${lines})
add_executable(every_driver consumer/every_driver.cpp)
foreach(copy IN ITEMS first second)
    file(CONFIGURE OUTPUT together/${copy}.cpp CONTENT "${lines}")
    target_sources(every_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/together/${copy}.cpp)
endforeach()
target_link_libraries(every_driver PRIVATE ramify::ramify)
target_compile_options(every_driver PRIVATE -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${RAMIFY_WERROR}>:-Werror>)
add_test(NAME every_driver COMMAND every_driver)

# Flags that a user may have for other reasons change no answer. Only an optimiser makes full use of -ffast-math.
add_executable(unusual_flags consumer/unusual_flags.cpp)
target_link_libraries(unusual_flags PRIVATE ramify::ramify ramify_warnings)
target_compile_options(unusual_flags PRIVATE -O2 -ffast-math -fms-extensions)
target_link_options(unusual_flags PRIVATE -ffast-math)
add_test(NAME unusual_flags COMMAND unusual_flags)

# A mistake in a model is one plain sentence, first in the compiler's output.
set(includes "$<FILTER:$<TARGET_PROPERTY:ramify,INTERFACE_INCLUDE_DIRECTORIES>,INCLUDE,.>")
set(common ${CMAKE_CURRENT_BINARY_DIR}/compile_errors/common.hpp)
file(CONFIGURE OUTPUT ${common} CONTENT "#include <ramify/search/bfs.hpp>\n")
add_test(NAME compile_error_setup COMMAND_EXPAND_LISTS
         COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 "-I$<JOIN:${includes},;-I>" -x c++-header ${common} -o ${common}.gch)
set_tests_properties(compile_error_setup PROPERTIES FIXTURES_SETUP precompiled)

file(GLOB sources CONFIGURE_DEPENDS compile_errors/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_test(NAME compile_error_${name}
             COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} "-DCOMPILER=${CMAKE_CXX_COMPILER};-include;${common}"
                     -DINCLUDES=${includes} -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/check.cmake)
    set_tests_properties(compile_error_${name} PROPERTIES FIXTURES_REQUIRED precompiled)
endforeach()

# So is a compiler that lacks what the library needs.
foreach(flag IN ITEMS std=c++17 fno-exceptions)
    add_test(NAME compile_error_${flag} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -${flag} -fsyntax-only
             -I${PROJECT_SOURCE_DIR}/include -x c++ ${PROJECT_SOURCE_DIR}/include/ramify/search/beam.hpp -w)
    set_tests_properties(compile_error_${flag} PROPERTIES PASS_REGULAR_EXPRESSION "error: '?ramify needs"
                                                          FAIL_REGULAR_EXPRESSION "error:.*error:")
endforeach()
