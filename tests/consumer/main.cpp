// Instantiates the drivers, since including a template shows little of whether a compiler accepts it.
#include <ramify/ramify.hpp>

namespace {

/// From 1 to 10, by adding one or doubling: 1, 2, 4, 5, 10.
struct Counter {
    int number = 1;

    void successors(auto&& emit) const {
        if (number >= 10) return;
        emit(Counter{number + 1});
        emit(Counter{number * 2});
    }
    int key() const { return number; }
    bool goal() const { return number == 10; }
};

bool all_find_four_moves(auto... drivers) { return ((drivers(Counter{}).value == 4) && ...); }

}  // namespace

int main() {
    const bool solved = all_find_four_moves(ramify::bfs, ramify::dijkstra, ramify::astar, ramify::branch_and_bound,
                                            ramify::ida_star, ramify::beam, ramify::anytime_beam);
    return solved && ramify::explore(Counter{}).layers.at(1) == 1 ? 0 : 1;
}
