// The most geodes that a blueprint can open, as two models with the same prunings.
// docs/examples/blueprints.md has the proof of each exact rule and a counterexample to each heuristic one.
#pragma once

#include <cstdint>
#include <ramify/pruning.hpp>
#include <ramify/value.hpp>
#include <tuple>
#include <utility>

#include "blueprints/bounds.hpp"
#include "blueprints/factory.hpp"

namespace blueprints {

// ---- The rules ----

// One robot is built a minute, so income above the highest price is never spent.
inline constexpr auto robot_cap =
    ramify::skip_move("robot-cap", ramify::exact, [](const Blueprint& b, const Factory& f, Build move) {
        return move.robot < geode && f.robots[move.robot] >= b.highest[move.robot];
    });

// By mineral: spending it with fewer minutes left than this opens no geode.
inline constexpr Amounts last_use{2, 4, 2};

// The robot's loads come too late to be spent, or every price can be paid without them.
inline constexpr auto needless_robot =
    ramify::skip_move("needless-robot", ramify::exact, [](const Blueprint& b, const Factory& f, Build move) {
        const Robot r = move.robot;
        if (r >= geode) return false;
        const int uses = f.left - move.minutes + 1 - last_use[r];
        return uses < 2 || (b.demand[r] - f.robots[r]) * uses <= f.stock[r] + f.robots[r] * (move.minutes - 1);
    });

// The robot could have been built a minute earlier, instead of waiting.
inline constexpr auto no_late_build =
    ramify::skip_move("no-late-build", ramify::exact, [](const Blueprint& b, Build last, const Factory& f, Build move) {
        return last.robot == none && move.robot != none && covers(f.stock - f.robots, b.price[move.robot]);
    });

inline bool cut_stock(Factory& f, Amounts limit) {
    const Amounts before = std::exchange(f.stock, least(f.stock, limit));
    return bits(before) != bits(f.stock);
}

// Keeps what would pay the highest price in every minute that matters, so that more states are comparable.
inline constexpr auto stock_trim = ramify::rewrite("stock-trim", ramify::exact, [](const Blueprint& b, Factory& f) {
    return cut_stock(f, b.highest + most(b.highest - f.robots, each(0)) * most(each(f.left) - last_use, each(0)));
});

// Two popular shortcuts that sometimes lose the optimum.
inline constexpr auto geode_first =
    ramify::force_move("geode-first", ramify::heuristic,
                       [](const Factory&, Build move) { return move.robot == geode && move.minutes == 1; });

inline constexpr auto stock_cap = ramify::rewrite("stock-cap", ramify::heuristic, [](const Blueprint& b, Factory& f) {
    return cut_stock(f, most(2 * b.highest - 2, each(0)));
});

// ---- The models ----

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

// A move is one minute: build a robot, or wait.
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
    // The key also has the time, roughly, which keeps down how many are compared. A count of robots needs 8 bits.
    auto key() const { return bits(robots) + (static_cast<std::uint64_t>(left / 2) << 8); }
    bool dominates(const Jump& other) const {
        return (left >= other.left) & covers(stock + robots * each(left - other.left), other.stock);
    }

    static auto prunings() { return std::tuple{robot_cap, needless_robot, stock_trim, geode_first, stock_cap}; }
};

}  // namespace blueprints
