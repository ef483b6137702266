ramify_example(grid main.cpp input.cpp picture.cpp)
