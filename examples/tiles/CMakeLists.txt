ramify_example(tiles main.cpp input.cpp patterns.cpp)
