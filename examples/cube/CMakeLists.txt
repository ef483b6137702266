ramify_example(cube main.cpp scramble.cpp facelets.cpp)

target_link_libraries(cube PRIVATE ramify_ranks)
if(TARGET ramify::mpi)
    target_sources(cube PRIVATE census_mpi.cpp)
endif()
