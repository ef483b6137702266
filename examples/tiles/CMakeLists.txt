ramify_example(tiles main.cpp input.cpp layout.cpp puzzles.cpp pattern.cpp databases.cpp)
