// The quickest build order of toy StarCraft: beams find a plan, and bfs proves that none is quicker.
#include <iostream>
#include <ramify/search/bfs.hpp>

#include "starcraft/build_order.hpp"
#include "starcraft/solve.hpp"

int main() {
    using namespace starcraft;
    std::cout << "The fewest seconds to an army of 200 in a toy StarCraft (examples/starcraft/model.hpp)\n";
    const Settings settings;
    const auto plan = beam_incumbent<Exact>(settings, {});
    const auto quicker = ramify::bfs(problem_to_beat(settings, plan));
    const auto best = quicker ? quicker : with_proof_of(plan, quicker);
    print_build_order(std::cout, Rules(settings), best.moves);
    std::cout << best << '\n';
}
