// A factory builds at most one robot a minute, and each robot collects one mineral a minute. How many geodes can it
// open in the time? Here are two models of that. The bounds and the prunings have their own files.
#pragma once

#include <ramify/value.hpp>
#include <tuple>
#include <utility>

#include "blueprints/bounds.hpp"
#include "blueprints/factory.hpp"
#include "blueprints/prunings.hpp"

namespace blueprints {

// What both models share.
struct Plan : Factory {
    using value_type = int;  // geodes
    using move_type = Build;
    static constexpr auto sense = ramify::maximise;

    static bool goal() { return true; }  // one may always stop building
    int bound(const Blueprint& b) const {
        return b.bound == Bound::tight ? tight_bound(b, *this) : simple_bound(*this);
    }
};

// A move is one minute: build a robot, or wait. A geode robot's edge is worth all the geodes that it will open.
struct Minute : Plan {
    void successors(const Blueprint& b, auto&& emit) const {
        if (left == 0) return;
        for (const Robot robot : {geode, obsidian, clay, ore, none}) {
            const Build move{robot, 1};
            if (affords(b, robot) && emit.wants(move)) emit(Minute{{after(b, move)}}, geodes_from(move), move);
        }
    }

    // The time must be in the key: waiting is a move here, and a factory would dominate its own future.
    auto key() const { return std::pair{left, bits(robots)}; }
    bool dominates(const Minute& other) const { return covers(stock, other.stock); }

    static auto prunings() {
        return std::tuple{robot_cap, needless_robot, no_late_build, stock_trim, geode_first, stock_cap};
    }
};

// A move is "wait until this robot can be paid for, and build it". Far fewer states.
struct Jump : Plan {
    void successors(const Blueprint& b, auto&& emit) const {
        const auto build = [&](Robot robot) {
            const Build move = soonest(b, robot);
            if (move.minutes < left && emit.wants(move)) emit(Jump{{after(b, move)}}, geodes_from(move), move);
        };
        build(geode);
        build(obsidian);
        build(clay);
        build(ore);
    }

    // With the same robots, a factory that is no later, and by waiting would have no less, is no worse.
    // The key also has the time, roughly, which keeps down how many are compared.
    auto key() const { return packed(robots, left / 2); }
    bool dominates(const Jump& other) const {
        return (left >= other.left) & covers(stock + robots * each(left - other.left), other.stock);
    }

    static auto prunings() { return std::tuple{robot_cap, needless_robot, stock_trim, geode_first, stock_cap}; }
};

}  // namespace blueprints
