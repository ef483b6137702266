#include <ramify/mpi/mpi.hpp>

#include <algorithm>
#include <iostream>

struct Jugs {
    int small = 0, big = 0;

    void successors(auto&& emit) const {
        const int to_big = std::min(small, 5 - big), to_small = std::min(big, 3 - small);
        for (Jugs next : {Jugs{3, big}, Jugs{small, 5}, Jugs{0, big}, Jugs{small, 0}}) emit(next);
        emit(Jugs{small - to_big, big + to_big});
        emit(Jugs{small + to_small, big - to_small});
    }
    bool goal() const { return big == 4; }
};

int main() {
    const auto found = ramify::mpi::bfs(Jugs{});
    if (ramify::mpi::rank() > 0) return 0;
    std::cout << *found.value << " moves, " << found.status << ", on " << ramify::mpi::size() << " ranks\n";
}
