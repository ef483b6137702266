// Instantiates everything, since including a template shows little of what a compiler makes of it.
#include <ramify/ramify.hpp>
#include <string>
#include <tuple>

namespace {

/// From 1 to 10, by adding one or doubling: 1, 2, 4, 5, 10.
struct Counter {
    using value_type = int;
    using move_type = char;

    int number = 1;

    void successors(auto&& emit) const {
        if (number >= 10) return;
        emit(Counter{number + 1}, 1, '+');
        emit(Counter{number * 2}, 1, '*');
    }
    void predecessors(auto&& emit) const {
        if (number > 1) emit(Counter{number - 1}, 1, '+');
        if (number % 2 == 0) emit(Counter{number / 2}, 1, '*');
    }
    int key() const { return number; }
    int bound() const { return number == 10 ? 0 : 1; }

    static auto prunings() {
        return std::tuple{ramify::drop_state("too-far", ramify::exact, [](const Counter& c) { return c.number > 10; })};
    }
};

bool all_find_four_moves(const auto& problem, auto... drivers) { return ((drivers(problem).value == 4) && ...); }

}  // namespace

int main() {
    const auto problem = ramify::problem(Counter{}).targets({Counter{10}});
    const bool solved = all_find_four_moves(problem, ramify::bfs, ramify::dijkstra, ramify::astar,
                                            ramify::bidirectional, ramify::branch_and_bound, ramify::ida_star,
                                            ramify::beam, ramify::anytime_beam, ramify::all_paths);
    const bool listed = ramify::k_best(problem, 3).lines.size() == 3 && ramify::explore(problem).table.size() == 10;
    const bool inspected = ramify::audit(problem) && !ramify::ablate(ramify::astar, problem).rows.empty() &&
                           ramify::draw(problem).find("digraph") != std::string::npos;
    return solved && listed && inspected ? 0 : 1;
}
