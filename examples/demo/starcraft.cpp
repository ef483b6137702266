// The quickest build order of toy StarCraft: beams find a plan, and bfs proves that none is quicker.
#include <iostream>
#include <ramify/search/bfs.hpp>

#include "starcraft/build_order.hpp"
#include "starcraft/solve.hpp"

int main() {
    using namespace starcraft;
    std::cout << "The fewest seconds to an army of 200 in a toy StarCraft (examples/starcraft/model.hpp)\n";
    const Settings settings;
    const auto best = solve<Exact>(ramify::bfs, settings);
    print_build_order(std::cout, Rules(settings), best.moves);
    std::cout << best << '\n';
}
