ramify_example(tsptw main.cpp input.cpp network.cpp walk_bound.cpp)

target_link_libraries(tsptw PRIVATE ramify_ranks)
if(TARGET ramify::mpi)
    target_sources(tsptw PRIVATE solve_mpi.cpp)
endif()
