ramify_example(photosynthesis main.cpp arena.cpp contestant.cpp fit.cpp replay.cpp)

# The bot alone, which links nothing.
add_executable(photosynthesis_bot bot.cpp)
set_target_properties(photosynthesis_bot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(photosynthesis_bot PRIVATE ..)
target_link_libraries(photosynthesis_bot PRIVATE ramify::ramify ramify_warnings ramify_tuning)
add_dependencies(photosynthesis photosynthesis_bot)
