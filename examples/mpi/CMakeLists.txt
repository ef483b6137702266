# The flag --mpi. Without MPI it is still there, to say so.
add_library(ramify_ranks STATIC ranks.cpp)
target_compile_options(ramify_ranks PRIVATE -O1)
target_link_libraries(ramify_ranks PUBLIC ramify_common PRIVATE ramify_warnings)
if(TARGET ramify::mpi)
    target_compile_definitions(ramify_ranks PUBLIC RAMIFY_WITH_MPI)
    target_link_libraries(ramify_ranks PUBLIC ramify::mpi)
endif()
