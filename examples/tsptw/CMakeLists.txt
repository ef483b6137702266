ramify_example(tsptw main.cpp input.cpp network.cpp walk_bound.cpp)
