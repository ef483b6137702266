// The recipe's three prunings. Each can lose the best line, and is worth it only because the beam is narrow.
#pragma once

#include <ramify/pruning.hpp>

#include <tuple>

#include "photosynthesis/position.hpp"

namespace photosynthesis {

template <class State>
auto recipe_prunings() {
    const auto second_seed = [](const State& line, Action action) {
        return action.verb == Verb::seed && line.position().trees[0] != 0;
    };
    const auto small_seeder = [](const State& line, Action action) {
        return action.verb == Verb::seed && (line.position().trees[1] & only(action.tree)) != 0;
    };
    const auto out_of_order = [](const State& line, Action action) {
        return line.position().phase_of(action) < line.phase();
    };
    return std::tuple{ramify::skip_move("one-seed", ramify::heuristic, second_seed),
                      ramify::skip_move("no-small-seeder", ramify::heuristic, small_seeder),
                      ramify::skip_move("action-order", ramify::heuristic, out_of_order)};
}

}  // namespace photosynthesis
