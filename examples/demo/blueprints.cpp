// The two sample blueprints of Advent of Code 2022, day 19.
#include <iostream>
#include <ramify/search/astar.hpp>

#include "blueprints/describe.hpp"
#include "blueprints/model.hpp"

int main() {
    using namespace blueprints;
    std::cout << "The most geodes that a robot factory opens in 32 minutes (examples/blueprints/model.hpp)\n";
    Jump start;
    start.left = 32;  // minutes
    // The blueprint's number, and then its six prices in the order of the puzzle's text.
    for (const Prices& prices : {Prices{1, 4, 2, 3, 14, 2, 7}, Prices{2, 2, 3, 3, 8, 3, 12}}) {
        const auto best = ramify::astar(ramify::problem(start, Blueprint(prices, Bound::tight)));
        std::cout << "Blueprint " << prices.id << ": " << best << "\n ";
        print_robots(std::cout, best.moves);
        std::cout << '\n';
    }
}
