ramify_need_doctest()

add_library(ramify_test_main STATIC support/main.cpp)
target_compile_options(ramify_test_main PRIVATE -O0)
target_compile_definitions(ramify_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS) # They compile faster too.
target_include_directories(ramify_test_main PUBLIC .)
target_link_libraries(ramify_test_main PUBLIC doctest::doctest ramify_warnings)

# Makes one test program of a source file, and sets `test` to its name.
macro(ramify_test source)
    get_filename_component(test ${source} NAME_WE)
    add_executable(${test} ${source})
    target_link_libraries(${test} PRIVATE ramify::ramify ramify_test_main)
    add_test(NAME ${test} COMMAND ${test})
    set_tests_properties(${test} PROPERTIES TIMEOUT 600)
endmacro()

# The library's tests keep every assertion, and are not tuned, so that they run the portable code.
add_library(ramify_checked INTERFACE)
target_compile_options(ramify_checked INTERFACE -UNDEBUG -D_GLIBCXX_ASSERTIONS)
target_link_libraries(ramify_checked INTERFACE ramify::ramify ramify_test_main)

# Most of them take far longer to compile than to run, and are not optimised. These run for long enough to gain by it,
# or look at the bytes of objects, which an optimiser may leave otherwise.
set(optimised "^(audit|in_place|keys|large_paths|limits_plain|maximising|minimising|serial|suggest|threads)_test$")
set(optimisation -O1)
if(RAMIFY_SANITIZE)
    set(optimisation -O0) # Optimising would triple the time to compile, which is more than it wins back.
endif()

# Random graphs, their answers by brute force, and what must hold of every driver on them.
add_library(ramify_graphs STATIC support/random_graph.cpp support/properties.cpp)
target_compile_options(ramify_graphs PRIVATE ${optimisation})
target_link_libraries(ramify_graphs PUBLIC ramify_checked)

# ramify_precompile(<name> <library> <header>...) compiles headers once, for targets with that library's options.
function(ramify_precompile name library)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()
foreach(level IN ITEMS -O0 -O1)
    ramify_precompile(ramify_test_headers${level} ramify_checked <ramify/ramify.hpp> <doctest/doctest.h> <map> <random> <set>)
    target_compile_options(ramify_test_headers${level} PRIVATE ${level})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
if(RAMIFY_SANITIZE)
    list(FILTER sources EXCLUDE REGEX "_plain_test.cpp$") # These measure or limit the memory of the process.
endif()
foreach(source IN LISTS sources)
    ramify_test(${source})
    target_link_libraries(${test} PRIVATE ramify_graphs ramify_process)
    set(level -O0)
    if(test MATCHES "${optimised}")
        set(level ${optimisation})
    endif()
    target_compile_options(${test} PRIVATE ${level})
    file(STRINGS ${source} settings REGEX "^#define (RAMIFY|DOCTEST)_") # These would come too late.
    if(NOT settings)
        target_precompile_headers(${test} REUSE_FROM ramify_test_headers${level})
    endif()
endforeach()

if(RAMIFY_SANITIZE)
    return()
endif()

if(RAMIFY_EXAMPLES)
    add_library(ramify_example_support STATIC support/examples.cpp)
    target_compile_options(ramify_example_support PRIVATE -O0)
    target_link_libraries(ramify_example_support PUBLIC ramify_test_main ramify_process nlohmann_json::nlohmann_json)

    add_library(ramify_example_test INTERFACE)
    target_compile_options(ramify_example_test INTERFACE -Og)
    target_link_libraries(ramify_example_test INTERFACE ramify_example_support ramify_common ramify_tuning)
    ramify_precompile(ramify_example_headers ramify_example_test <ramify/ramify.hpp> <doctest/doctest.h>
                      <nlohmann/json.hpp> <fstream> <random>)

    file(GLOB sources CONFIGURE_DEPENDS examples/*_test.cpp)
    foreach(source IN LISTS sources)
        ramify_test(${source})
        ramify_use_example(${test})
        target_link_libraries(${test} PRIVATE ramify_example_test)
        target_precompile_headers(${test} REUSE_FROM ramify_example_headers)
        if(test MATCHES "^(audit_examples|programs)_")
            add_dependencies(${test} examples)
        endif()
    endforeach()
endif()

# Builds a small program as quickly as can be.
add_library(ramify_unoptimised INTERFACE)
target_compile_options(ramify_unoptimised INTERFACE -O0)
target_link_libraries(ramify_unoptimised INTERFACE ramify::ramify ramify_warnings)
ramify_precompile(ramify_headers ramify_unoptimised <ramify/ramify.hpp>)
function(ramify_quick_build target)
    target_link_libraries(${target} PRIVATE ramify_unoptimised)
    target_precompile_headers(${target} REUSE_FROM ramify_headers)
endfunction()

include(manual.cmake)
include(compiler.cmake)

# Another project can use ramify, in each of the ways that docs/install.md gives.
set(ways include add_subdirectory fetch_content)
if(RAMIFY_INSTALL)
    list(APPEND ways find_package pkg_config archive deb)
    add_test(NAME consumer_install
             COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
    set_tests_properties(consumer_install PROPERTIES FIXTURES_SETUP installed)
endif()
foreach(way IN LISTS ways)
    add_test(NAME consumer_${way}
             COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/consumer/use.sh ${way} ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})
    set_tests_properties(consumer_${way} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};Boost_DIR=${Boost_DIR}")
endforeach()

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME report_test COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/report_test.py)
endif()

add_subdirectory(bundle)
add_subdirectory(mpi)
