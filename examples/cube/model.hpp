// Solving the 2x2x2 cube in the fewest turns. A cube is two numbers: the order of its corners, and their twists.
#pragma once

#include <algorithm>
#include <ramify/problem.hpp>

#include "cube/puzzle.hpp"

namespace cube {

/// It has no `rank`: one solve meets so few of the cubes that a hash table beats an array of them all.
struct Cube {
    using move_type = Turn;

    Numbers numbers;

    bool operator==(const Cube&) const = default;

    void successors(const Puzzle& puzzle, auto&& emit) const {
        numbers.for_each_neighbour(puzzle.tables, [&](Numbers next, Turn turn) { emit(Cube{next}, turn); });
    }

    void predecessors(const Puzzle& puzzle, auto&& emit) const {
        numbers.for_each_neighbour(puzzle.tables, [&](Numbers last, Turn turn) { emit(Cube{last}, inverse(turn)); });
    }

    /// A solution both orders the corners and untwists them.
    int bound(const Puzzle& puzzle) const {
        return std::max(puzzle.turns_to_order[numbers.order], puzzle.turns_to_untwist[numbers.twist]);
    }
};

/// Its moves solve the cube as it is held. It refers to `puzzle`.
inline auto problem(const Permutation& stickers, const Puzzle& puzzle) {
    return ramify::problem(Cube{numbers(Packed(anchored(stickers)))}, puzzle).targets({Cube{}});
}

}  // namespace cube
