ramify_example(blueprints main.cpp)
