#include <algorithm>

#include "blueprints/input.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        const auto all = blueprints::read_blueprints(text);
        fuzz::require(!all.empty(), "there is a blueprint");
        for (const blueprints::Prices& p : all) {
            const auto [least, most] = std::minmax({p.ore_robot_ore, p.clay_robot_ore, p.obsidian_robot_ore,
                                                    p.obsidian_robot_clay, p.geode_robot_ore, p.geode_robot_obsidian});
            fuzz::require(1 <= least && most <= blueprints::max_price, "prices are in range");
        }
    });
}
