// This process among all that mpirun started. Either call starts MPI, if the program has not.
#pragma once

#include <ramify/mpi/detail/runtime.hpp>

namespace ramify::mpi {

// From 0 to size() - 1.
inline int rank() {
    detail::distributed::runtime::started();
    int own = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    return own;
}

inline int size() {
    detail::distributed::runtime::started();
    int all = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &all);
    return all;
}

}  // namespace ramify::mpi
