ramify_example(starcraft main.cpp build_order.cpp greedy.cpp)
