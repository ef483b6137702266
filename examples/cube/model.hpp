// Solving the cube in the fewest turns.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ramify/search/explore.hpp>
#include <vector>

#include "cube/ranked.hpp"

namespace cube {

/// No cube needs more, in either metric, as the census shows.
constexpr int most_turns_needed = 14;

/// For each number in a move table, the fewest turns that bring it to 0.
inline std::vector<std::uint8_t> distances(const MoveTable& table, Metric metric) {
    const auto turns = [&](std::uint16_t number, auto&& emit) {
        for_each_turn(metric, [&](Turn turn) { emit(table[number][index(turn)]); });
    };
    const auto all =
        ramify::explore(ramify::problem(std::uint16_t{0}).successors(turns), {.keep = ramify::keep::values});
    std::vector<std::uint8_t> fewest(table.size());
    for (const auto& [number, distance] : all.table) fewest[number] = static_cast<std::uint8_t>(distance);
    return fewest;
}

/// What all the cubes of a search share.
struct Puzzle {
    Tables tables;
    std::vector<std::uint8_t> turns_to_order = distances(tables.orders, tables.metric);
    std::vector<std::uint8_t> turns_to_untwist = distances(tables.twists, tables.metric);
};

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
