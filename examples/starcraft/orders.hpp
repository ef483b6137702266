// Lists the sets of orders that a base may give.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

#include "starcraft/rules.hpp"

namespace starcraft {

/// Calls `visit` with `orders` plus each legal choice of what to hatch.
void each_hatching(const Rules& rules, const Base& base, Orders orders, int minerals,
                   std::invocable<Orders> auto&& visit) {
    const int supply = rules.supply(base) - base.units() + orders.drones_used();
    for (orders.overlords = 0; orders.overlords <= base.hatcheries; ++orders.overlords) {
        orders.drones = orders.zerglings = 0;
        if (orders.cost() > minerals) return;
        const int room =
            std::min({supply, base.hatcheries - orders.overlords, (minerals - orders.cost()) / price::unit});
        for (int drones = 0; drones <= room; ++drones) {
            for (int zerglings = 0; zerglings <= (base.pool ? room - drones : 0); ++zerglings) {
                orders.drones = static_cast<std::int16_t>(drones);
                orders.zerglings = static_cast<std::int16_t>(zerglings);
                visit(orders);
            }
        }
    }
}

/// Calls `visit` with every legal set of orders, the empty one too, within the given minerals and new hatcheries.
void each_orders(const Rules& rules, const Base& base, int minerals, int hatcheries,
                 std::invocable<Orders> auto&& visit) {
    for (unsigned bits = 0; bits < 16; ++bits) {
        Orders orders{{.pool = (bits & 1U) != 0,
                       .chamber = (bits & 2U) != 0,
                       .attack = (bits & 4U) != 0,
                       .defence = (bits & 8U) != 0}};
        const bool twice = (orders.pool && base.pool) || (orders.chamber && base.chamber) ||
                           (orders.attack && base.attack) || (orders.defence && base.defence);
        if (twice || (orders.upgrades() > 0 && !base.chamber)) continue;
        for (; orders.hatcheries <= hatcheries && orders.drones_used() <= base.drones && orders.cost() <= minerals;
             ++orders.hatcheries) {
            each_hatching(rules, base, orders, minerals, visit);
        }
    }
}

}  // namespace starcraft
