// The rules of the puzzle, shared by both models: a blueprint, a factory, and what time does to it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "blueprints/prices.hpp"

namespace blueprints {

// With prices up to 255, this keeps every amount within 16 bits.
inline constexpr int max_minutes = 64;

// A robot is named after the mineral that it collects.
enum Robot : std::uint8_t { ore, clay, obsidian, geode, none };

// Four amounts, by mineral or by robot. With this vector type of GCC and Clang, operators act on all four at once.
using Amounts = std::int16_t __attribute__((vector_size(8)));

inline Amounts amounts(int a, int b = 0, int c = 0, int d = 0) {
    using Wide = int __attribute__((vector_size(16)));
    return __builtin_convertvector(Wide{a, b, c, d}, Amounts);
}
inline Amounts each(int amount) { return Amounts{} + static_cast<std::int16_t>(amount); }
inline Amounts least(Amounts a, Amounts b) { return a < b ? a : b; }
inline Amounts most(Amounts a, Amounts b) { return a > b ? a : b; }
inline std::uint64_t bits(Amounts a) { return std::bit_cast<std::uint64_t>(a); }
// Counts of robots and one more small number in one word. Each count leaves the upper 8 of its 16 bits free.
inline std::uint64_t packed(Amounts robots, int number) {
    return bits(robots) + (static_cast<std::uint64_t>(number) << 8);
}
inline bool covers(Amounts have, Amounts need) { return bits(have < need) == 0; }

enum class Bound { simple, tight };

struct Blueprint {
    std::array<Amounts, 5> price;  // of each robot
    Amounts ore_prices;            // by robot: what it costs in ore
    Amounts other_prices;          // by robot: what it costs in the mineral before its own
    Amounts demand;                // by mineral: the highest price, leaving out that of more ore robots
    Amounts highest;               // by mineral: the highest price
    Bound bound;

    explicit Blueprint(const Prices& p, Bound chosen = Bound::tight)
        : price{amounts(p.ore_robot_ore), amounts(p.clay_robot_ore),
                amounts(p.obsidian_robot_ore, p.obsidian_robot_clay),
                amounts(p.geode_robot_ore, 0, p.geode_robot_obsidian)},
          ore_prices(amounts(p.ore_robot_ore, p.clay_robot_ore, p.obsidian_robot_ore, p.geode_robot_ore)),
          other_prices(amounts(0, 0, p.obsidian_robot_clay, p.geode_robot_obsidian)),
          demand(most(price[clay], most(price[obsidian], price[geode]))),
          highest(most(price[ore], demand)),
          bound(chosen) {}
};

// A move: let some minutes pass, and build the robot in the last of them.
struct Build {
    Robot robot = none;
    int minutes = 1;
};

// A geode robot is credited with all its geodes when it is built, so neither is part of the state.
struct Factory {
    int left = 0;  // minutes
    Amounts stock{};
    Amounts robots = amounts(1);

    bool affords(const Blueprint& b, Robot robot) const { return covers(stock, b.price[robot]); }

    // Saving up for the robot and building it. If it can never be paid for, this takes more minutes than are left.
    Build soonest(const Blueprint& b, Robot robot) const {
        const auto wait = [&](Robot mineral) {
            const int lack = std::max(b.price[robot][mineral] - stock[mineral], 0);
            return robots[mineral] == 0 ? left : (lack + robots[mineral] - 1) / robots[mineral];
        };
        return {robot, 1 + std::max(wait(ore), robot == obsidian ? wait(clay) : robot == geode ? wait(obsidian) : 0)};
    }

    Factory after(const Blueprint& b, Build move) const {
        const Amounts built = amounts(move.robot == ore, move.robot == clay, move.robot == obsidian);
        return {left - move.minutes, stock + robots * each(move.minutes) - b.price[move.robot], robots + built};
    }

    int geodes_from(Build move) const { return move.robot == geode ? left - move.minutes : 0; }
};

}  // namespace blueprints
