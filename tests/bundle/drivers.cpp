// A program for the bundle's test that uses much of the library, in every way that hides a name from a plain search.
#include <ramify/ramify.hpp>

#include <iostream>

#define DRIVER(first, second) ramify::first##_##second

namespace rf = ramify;

// Naming these brings in their code, which the compiler checks as far as it can without a model.
using rf::ablate, rf::anytime_beam, rf::bidirectional, rf::draw, rf::explore, rf::ida_star, rf::k_best;

// The library has these names too.
int meter = 1, node_store = 2;

// From (0, 0) to (2, 2), in steps to the right and up: 6 paths of 4 moves, over 9 squares.
struct Square {
    int x = 0, y = 0;

    void successors(auto&& emit) const {
        if (x < 2) emit(Square{x + 1, y});
        if (y < 2) emit(Square{x, y + 1});
    }
};

#define buffer 3
#define context(x) (x)

int main() {
    const auto walk = rf::problem(Square{}).targets({Square{2, 2}});
    const auto tied = DRIVER(all, paths)(walk);
    int listed = 0;
    for (const auto& line : tied.lines) listed += line.path.size() == 5 ? 1 : 0;
    std::cout << rf::astar(walk).status << ' ' << listed << ' ' << static_cast<bool>(audit(walk, rf::options{})) << ' '
              << context(meter + node_store + buffer + N) << '\n';
}
