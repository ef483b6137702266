// A scrambled 2x2x2 cube, solved by searching from both ends.
#include <iostream>
#include <ramify/search/bidirectional.hpp>

#include "cube/model.hpp"

int main() {
    using namespace cube;
    using enum Turn;
    std::cout << "The fewest quarter turns that solve a 2x2x2 cube (examples/cube/model.hpp)\nScramble:";
    Permutation stickers = identity;
    for (const Turn turn : {l, u2, f_back, l2, u_back, f, l_back, u, f2, l, u_back, f2, u, l_back, f}) {
        stickers = compose(stickers, permutation(turn));
        std::cout << ' ' << name(turn);
    }

    const Puzzle puzzle{{Metric::quarter_turn}};
    const auto best = ramify::bidirectional(problem(stickers, puzzle));
    std::cout << "\nSolution:";
    for (const Turn turn : best.moves) std::cout << ' ' << name(turn);
    std::cout << '\n' << best << '\n';
}
