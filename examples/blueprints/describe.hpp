// Writes a plan out for people.
#pragma once

#include <array>
#include <ostream>
#include <span>

#include "blueprints/factory.hpp"

namespace blueprints {

inline constexpr std::array robot_names{"ore", "clay", "obsidian", "geode", "wait"};

/// Such as " clay@3 clay@5 obsidian@11": each robot with the minute in which it is built.
inline void print_robots(std::ostream& out, std::span<const Build> moves) {
    int minute = 0;
    for (const Build& move : moves) {
        minute += move.minutes;
        if (move.robot != none) out << ' ' << robot_names[move.robot] << '@' << minute;
    }
}

}  // namespace blueprints
