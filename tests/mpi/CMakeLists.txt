if(RAMIFY_EXAMPLES)
    # Without MPI, this one checks that the programs say so.
    add_executable(mpi_programs_test programs_test.cpp)
    target_compile_options(mpi_programs_test PRIVATE -O0)
    target_link_libraries(mpi_programs_test PRIVATE ramify_example_support)
    target_compile_definitions(mpi_programs_test PRIVATE BUILT_WITH_MPI=$<TARGET_EXISTS:ramify::mpi>)
    add_dependencies(mpi_programs_test cube tsptw)
    add_test(NAME mpi_programs_test COMMAND mpi_programs_test)
    set_tests_properties(mpi_programs_test PROPERTIES TIMEOUT 600 RUN_SERIAL ON ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()

if(NOT TARGET ramify::mpi)
    add_test(NAME mpi_skipped COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: the MPI tests, which need libopenmpi-dev and openmpi-bin")
    return()
endif()

# ramify_mpi_test(<name> <library>...) builds <name>_test.cpp, and runs it on 1, 2 and 4 ranks.
function(ramify_mpi_test name)
    set(test mpi_${name}_test)
    add_executable(${test} ${name}_test.cpp)
    target_compile_options(${test} PRIVATE -O0) # Optimising would take longer than they run.
    target_link_libraries(${test} PRIVATE ramify::mpi ${ARGN})
    foreach(ranks IN ITEMS 1 2 4)
        add_test(NAME ${test}_on_${ranks} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/launch ${ranks} $<TARGET_FILE:${test}>)
        set_tests_properties(${test}_on_${ranks} PROPERTIES ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE} RUN_SERIAL ON)
    endforeach()
endfunction()

ramify_mpi_test(graphs ramify_graphs)
ramify_mpi_test(ranks ramify::ramify doctest::doctest ramify_warnings)
ramify_mpi_test(checkpoints ramify::ramify doctest::doctest ramify_warnings)
target_compile_definitions(mpi_checkpoints_test PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/checkpoints")
foreach(ranks IN ITEMS 2 3)
    add_test(NAME mpi_kill_on_${ranks}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kill_and_resume ${ranks} $<TARGET_FILE:mpi_checkpoints_test>)
    set_tests_properties(mpi_kill_on_${ranks} PROPERTIES ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE} RUN_SERIAL ON)
endforeach()
target_include_directories(mpi_ranks_test PRIVATE ..)

add_executable(mpi_early_exit early_exit.cpp)
target_link_libraries(mpi_early_exit PRIVATE ramify::mpi ramify_unoptimised)
add_test(NAME mpi_early_exit # 124 is the status of a job that `launch` had to end.
         COMMAND sh -c "$0 2 $1; test $? -ne 124" ${CMAKE_CURRENT_SOURCE_DIR}/launch $<TARGET_FILE:mpi_early_exit>)
set_tests_properties(mpi_early_exit PROPERTIES ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE};LAUNCH_SECONDS=60")

# Every public header compiles alone. The consumer shows that of mpi.hpp.
add_library(mpi_headers_alone OBJECT)
target_link_libraries(mpi_headers_alone PRIVATE ramify::mpi ramify_unoptimised)
foreach(header IN ITEMS anytime_beam bfs broadcast explore result world)
    file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include <ramify/mpi/${header}.hpp>\n")
    target_sources(mpi_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()

if(RAMIFY_INSTALL)
    add_test(NAME mpi_consumer
             COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer
                     --build-generator ${CMAKE_GENERATOR}
                     --build-options -DCMAKE_PREFIX_PATH=${PROJECT_BINARY_DIR}/tests/installed
                                     -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                     --test-command ${CMAKE_CURRENT_SOURCE_DIR}/launch 2 ./jugs)
    set_tests_properties(mpi_consumer PROPERTIES FIXTURES_REQUIRED installed ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE}
                                                 PASS_REGULAR_EXPRESSION "\n6 moves, optimal, on 2 ranks\n")
endif()
