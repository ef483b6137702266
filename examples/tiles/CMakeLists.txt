ramify_example(tiles main.cpp input.cpp pattern.cpp databases.cpp)
