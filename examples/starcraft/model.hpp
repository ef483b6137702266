// Toy StarCraft: drones gather minerals, which pay for more units and buildings. How soon can the base have a full
// army? Each of the two models is searched as ramify::problem(Model{}, rules).
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "starcraft/bound.hpp"
#include "starcraft/orders.hpp"
#include "starcraft/prunings.hpp"
#include "starcraft/rules.hpp"

namespace starcraft {

/// What two states must share before one can dominate the other. More units or upgrades are not simply better:
/// units take supply, spare drones have to be used up, and an upgrade leaves more zerglings alive to take supply.
struct Key {
    std::int16_t time, drones, zerglings, tech;

    Key(int when, const Base& base)
        : time(static_cast<std::int16_t>(when)),
          drones(base.drones),
          zerglings(base.zerglings),
          tech(static_cast<std::int16_t>(base.pool + 2 * base.chamber + 4 * base.attack + 8 * base.defence)) {}
    bool operator==(const Key&) const = default;
};

/// More slots and more supply forbid nothing: with an equal key, such a base can give the other's very orders.
inline bool has_as_much_capacity(const Base& base, const Base& other) {
    return base.hatcheries >= other.hatcheries && base.overlords >= other.overlords;
}

/// The unmodified rules. An edge is one second, so breadth-first search finds the best plan.
struct Exact {
    using move_type = Step;
    static constexpr Leftover leftover = Leftover::kept;

    Base base = starting_base;
    int second = 0;
    int minerals = 0;

    void successors(const Rules& rules, auto&& emit) const {
        const int now = second + 1;
        const int available = minerals + rules.income * base.drones;
        Base ready = base;
        if (now > rules.deadline || !rules.survives_second(ready, now)) return;
        each_orders(rules, ready, available, ready.drones, [&](const Orders& orders) {
            emit(Exact{ready.after(orders), now, available - orders.cost()}, Step{now, orders});
        });
    }

    bool goal(const Rules& rules) const { return rules.goal(base); }
    Key key() const { return {second, base}; }
    bool dominates(const Exact& other) const {
        return minerals >= other.minerals && has_as_much_capacity(base, other.base);
    }

    std::optional<int> bound(const Rules& rules) const { return relaxation(rules).seconds_left(); }
    double score(const Rules& rules) const { return -relaxation(rules).time_left().value_or(max_seconds); }
    int stage() const { return second; }

    static auto prunings() { return exact_prunings<Exact>(); }

    Relaxation relaxation(const Rules& rules) const { return {rules, base, second, minerals, leftover}; }
};

/// Minerals drop to 0 after every set of orders. An edge is "wait, then order", and is worth the wait.
struct SpendAll {
    using value_type = int;
    using move_type = Step;
    static constexpr Leftover leftover = Leftover::dropped;

    Base base = starting_base;
    int second = 0;  // equals emit.so_far(); it is kept here because the bound needs to know when the waves come

    /// Between two waves nothing is gained by putting orders off, as whoever is early can still wait. So each set is
    /// offered once between each two waves, at the first second that it can be paid for.
    void successors(const Rules& rules, auto&& emit) const {
        const int income = rules.income * base.drones;
        if (income == 0) return;
        const int hatcheries = relaxation(rules).most_hatcheries();  // waiting could pay for any number
        Base ready = base;
        for (int waves = second / rules.wave_period;; ++waves) {
            const int first = waves * rules.wave_period;
            const int last = std::min(first + rules.wave_period - 1, rules.deadline);
            each_orders(rules, ready, income * (last - second), hatcheries, [&](const Orders& orders) {
                if (orders.empty()) return;
                const int now = std::max(first, second + divide_up(orders.cost(), income));
                emit(SpendAll{ready.after(orders), now}, now - second, Step{now, orders});
            });
            if (last == rules.deadline || !rules.survives(ready, waves + 1)) return;
        }
    }

    bool goal(const Rules& rules) const { return rules.goal(base); }

    /// The second stays out of the key, but the waves paid do not: a base that still owes one is not the same base.
    Key key(const Rules& rules) const { return {second / rules.wave_period, base}; }
    bool dominates(const SpendAll& other) const {
        return second <= other.second && has_as_much_capacity(base, other.base);
    }

    std::optional<int> bound(const Rules& rules) const { return relaxation(rules).seconds_left(); }
    double score(const Rules& rules) const { return -relaxation(rules).time_left().value_or(max_seconds); }
    int stage() const { return second; }

    static auto prunings() { return spend_all_prunings<SpendAll>(); }

    int available(const Rules& rules, int now) const { return rules.income * base.drones * (now - second); }
    Relaxation relaxation(const Rules& rules) const { return {rules, base, second, 0, leftover}; }
};

}  // namespace starcraft
