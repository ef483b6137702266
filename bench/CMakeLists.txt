ramify_need_benchmark()

add_custom_target(benchmarks)
add_custom_target(baselines)

# Both sides of every ratio are compiled alike.
add_library(ramify_full_speed INTERFACE)
target_compile_options(ramify_full_speed INTERFACE -O3 -march=native -DNDEBUG)

file(GLOB sources CONFIGURE_DEPENDS baselines/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(baseline_${name} EXCLUDE_FROM_ALL ${source})
    set_target_properties(baseline_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY baselines
                                                      EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(baseline_${name} PRIVATE ramify_full_speed Boost::headers)
    add_dependencies(baselines baseline_${name})
endforeach()

# The races are built as a user would build them.
file(GLOB sources CONFIGURE_DEPENDS races/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(race_${name} EXCLUDE_FROM_ALL ${source})
    set_target_properties(race_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY races
                                                  EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(race_${name} PRIVATE -O2 -march=native -UNDEBUG)
    target_link_libraries(race_${name} PRIVATE ramify::ramify)
    list(APPEND races race_${name})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    ramify_use_example(${name})
    target_link_libraries(${name} PRIVATE ramify_full_speed ramify_process benchmark::benchmark_main)
    add_dependencies(${name} baselines)
    add_dependencies(benchmarks ${name})
endforeach()

foreach(example IN ITEMS cube grid photosynthesis starcraft tiles tsptw)
    target_link_libraries(prunings_bench PRIVATE ${example}_parts)
endforeach()
add_dependencies(races_bench ${races})
add_dependencies(mpi_bench cube tsptw)
target_link_libraries(threads_bench PRIVATE cube_parts tiles_parts tsptw_parts)
target_include_directories(recipes_bench SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/tests/manual)
