// The prunings of both models. docs/examples/blueprints.md has the proof of each exact rule, and a counterexample to
// each heuristic one.
#pragma once

#include <ramify/pruning.hpp>
#include <utility>

#include "blueprints/factory.hpp"

namespace blueprints {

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

}  // namespace blueprints
