# cmake -DSOURCE=<file> -DCOMPILER=<program> -DINCLUDES=<folders> -P check.cmake
# The file's first line is "// error: TEXT". It must fail to compile, and its first error must contain TEXT.
# All that the compiler says must be short.
file(READ ${SOURCE} content)
if(NOT content MATCHES "^// error: ([^\n]+)")
    message(FATAL_ERROR "${SOURCE} does not start with \"// error: TEXT\"")
endif()
set(wanted "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C)
list(FILTER INCLUDES INCLUDE REGEX .)
list(TRANSFORM INCLUDES PREPEND -I)
execute_process(COMMAND ${COMPILER} -std=c++20 -fsyntax-only ${INCLUDES} ${SOURCE} ERROR_VARIABLE output)
string(REGEX MATCH ": (fatal )?error: [^\n]*" first "${output}")
string(FIND "${first}" "${wanted}" position)
if(position EQUAL -1)
    message(FATAL_ERROR "The first error should contain \"${wanted}\". The compiler said:\n${output}")
endif()
cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../")
string(REPLACE "${root}" "" output "${output}") # where the project lies must not matter
string(LENGTH "${output}" length)
if(length GREATER 8000)
    message(FATAL_ERROR "The compiler said ${length} bytes, and should say fewer than 8000:\n${output}")
endif()
