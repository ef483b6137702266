// The tables that the cubes of a search share: their moves, and two pattern databases for the bound.
#pragma once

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

struct Puzzle {
    Tables tables;
    std::vector<std::uint8_t> turns_to_order = distances(tables.orders, tables.metric);
    std::vector<std::uint8_t> turns_to_untwist = distances(tables.twists, tables.metric);
};

}  // namespace cube
