#pragma once

namespace blueprints {

/// A blueprint as its text gives it.
struct Prices {
    int id = 0;
    int ore_robot_ore = 0;
    int clay_robot_ore = 0;
    int obsidian_robot_ore = 0;
    int obsidian_robot_clay = 0;
    int geode_robot_ore = 0;
    int geode_robot_obsidian = 0;

    bool operator==(const Prices&) const = default;
};

/// Every price is from 1 to this.
constexpr int max_price = 255;

}  // namespace blueprints
