// One rank gives up while the other waits for it in a call of the program's own. The job must end all the same.
#include <ramify/mpi/world.hpp>

int main() {
    if (ramify::mpi::rank() == 0) return 1;
    int size = 0;
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
}
