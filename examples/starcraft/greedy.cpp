#include "starcraft/greedy.hpp"

namespace starcraft {
namespace {

/// `orders` with the next thing on the list added, if anything is still wanted.
Orders with_next(const Rules& rules, const Base& before, Orders orders) {
    const Base base = before.after(orders);
    const int workers = rules.units - rules.zerglings;
    const bool growing = base.units() < rules.units;
    const bool short_of_slots = rules.income * base.drones >= price::unit * (base.hatcheries + 1);
    if (growing && base.units() == rules.supply(base)) {
        ++orders.overlords;
    } else if (growing && base.drones < workers) {
        ++orders.drones;
    } else if (growing && !base.pool) {
        orders.pool = true;
    } else if (rules.upgrades && !base.chamber) {
        orders.chamber = true;
    } else if (growing ? short_of_slots && base.units() + 10 * base.hatcheries < rules.units : base.drones > workers) {
        ++orders.hatcheries;  // for its slots while many units are to come, or at the end to use up a spare drone
    } else if (growing) {
        ++orders.zerglings;
    } else if (rules.upgrades) {
        (base.attack ? orders.defence : orders.attack) = true;
    }
    return orders;
}

bool legal(const Rules& rules, const Base& base, const Orders& orders, int minerals) {
    return orders.cost() <= minerals && orders.slots() <= base.hatcheries && orders.drones_used() <= base.drones &&
           base.after(orders).units() <= rules.supply(base) && (orders.zerglings == 0 || base.pool) &&
           (orders.upgrades() == 0 || base.chamber);
}

Orders greedy_orders(const Rules& rules, const Base& base, int minerals) {
    for (Orders orders;;) {
        const Orders more = with_next(rules, base, orders);
        if (more == orders || !legal(rules, base, more, minerals)) return orders;
        orders = more;
    }
}

}  // namespace

std::optional<std::vector<Step>> greedy_plan(const Rules& rules, Leftover leftover) {
    std::vector<Step> plan;
    Base base = starting_base;
    for (int second = 1, minerals = 0; !rules.goal(base); ++second) {
        minerals += rules.income * base.drones;
        if (second > rules.deadline || !rules.survives_second(base, second)) return std::nullopt;
        const Orders orders = greedy_orders(rules, base, minerals);
        if (orders.empty()) continue;
        plan.push_back({second, orders});
        base = base.after(orders);
        minerals = leftover == Leftover::kept ? minerals - orders.cost() : 0;
    }
    return plan;
}

}  // namespace starcraft
