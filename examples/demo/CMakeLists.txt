# Each of these calls one driver on one model, so it compiles in a fraction of the time of a whole example program.
foreach(name IN ITEMS blueprints cube starcraft)
    add_executable(demo_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    set_target_properties(demo_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_include_directories(demo_${name} PRIVATE ..)
    target_compile_options(demo_${name} PRIVATE -O1)
    target_link_libraries(demo_${name} PRIVATE ramify::ramify ramify_warnings)
endforeach()
target_sources(demo_starcraft PRIVATE ../starcraft/build_order.cpp)
