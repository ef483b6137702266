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

# Random graphs, their answers by brute force, and what must hold of every driver on them.
add_library(ramify_graphs STATIC support/random_graph.cpp support/properties.cpp)
target_compile_options(ramify_graphs PRIVATE -O1 -D_GLIBCXX_ASSERTIONS)
target_link_libraries(ramify_graphs PUBLIC ramify::ramify ramify_test_main)

# The library's tests keep every assertion, and are not tuned, so that they run the portable code.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS sources)
    ramify_test(${source})
    target_compile_options(${test} PRIVATE -O1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
    target_link_libraries(${test} PRIVATE ramify_graphs)
endforeach()

if(RAMIFY_EXAMPLES)
    add_library(ramify_example_support STATIC support/examples.cpp)
    target_compile_options(ramify_example_support PRIVATE -O0)
    target_link_libraries(ramify_example_support PUBLIC ramify_test_main ramify_process nlohmann_json::nlohmann_json)

    file(GLOB sources CONFIGURE_DEPENDS examples/*_test.cpp)
    foreach(source IN LISTS sources)
        ramify_test(${source})
        ramify_use_example(${test})
        target_compile_options(${test} PRIVATE -O2)
        target_link_libraries(${test} PRIVATE ramify_example_support)
    endforeach()
    add_dependencies(audit_examples_test examples)
endif()

include(manual.cmake)

# Every header compiles alone. The MPI ones need more than the library does.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
list(FILTER headers EXCLUDE REGEX "^ramify/mpi/")
if(headers)
    add_library(headers_alone OBJECT)
    target_compile_options(headers_alone PRIVATE -O0)
    target_link_libraries(headers_alone PRIVATE ramify::ramify ramify_warnings)
    foreach(header IN LISTS headers)
        file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <${header}>\n")
        target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
    endforeach()
endif()

# A mistake in a model is one plain sentence, first in the compiler's output.
set(includes "$<TARGET_PROPERTY:ramify,INTERFACE_INCLUDE_DIRECTORIES>")
file(GLOB sources CONFIGURE_DEPENDS compile_errors/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_test(NAME compile_error_${name}
             COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDES=${includes}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/check.cmake)
endforeach()

# Another project can use ramify, by add_subdirectory or once installed. A fetched Boost is not there for it to find.
if(Boost_DIR AND RAMIFY_INSTALL)
    function(ramify_consumer_test name option)
        add_test(NAME ${name}
                 COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${name}
                         --build-generator ${CMAKE_GENERATOR}
                         --build-options ${option} -DBoost_DIR=${Boost_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                         --test-command consumer)
    endfunction()

    set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
    add_test(NAME consumer_install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
    ramify_consumer_test(consumer_find_package -DCMAKE_PREFIX_PATH=${prefix})
    ramify_consumer_test(consumer_add_subdirectory -DRAMIFY_SOURCE=${PROJECT_SOURCE_DIR})
    set_tests_properties(consumer_install PROPERTIES FIXTURES_SETUP installed)
    set_tests_properties(consumer_find_package PROPERTIES FIXTURES_REQUIRED installed)
endif()
