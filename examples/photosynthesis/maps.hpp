// New games, drawn as the rules prescribe.
#pragma once

#include <cstdint>
#include <random>

#include "photosynthesis/game.hpp"

namespace photosynthesis {

/// The same seed gives the same map everywhere, though not the one that the official referee makes of it.
inline Game new_game(std::uint64_t seed) {
    std::mt19937_64 random(seed);  // its output is specified; that of the distributions is not
    const auto draw = [&](Cells cells) {
        for (auto skip = random() % static_cast<unsigned>(count(cells)); skip > 0; --skip) cells &= cells - 1;
        return first(cells);
    };

    Game game;
    for (const int wanted = static_cast<int>(random() % 11); count(board & ~game.soil) < wanted - 1;) {
        const Cell hole = draw(board);
        game.soil &= ~(only(hole) | only(opposite(hole)));
    }

    const Cells edge = game.soil & ~within[2][centre];
    Cell one = nowhere;
    Cells far_enough = 0;
    while (far_enough == 0) {
        one = draw(edge);
        far_enough = edge & ~within[2][one] & ~within[2][opposite(one)];
    }
    const Cell other = draw(far_enough);
    game.players[0].trees[1] = only(one) | only(other);
    game.players[1].trees[1] = only(opposite(one)) | only(opposite(other));
    game.dawn();
    return game;
}

}  // namespace photosynthesis
