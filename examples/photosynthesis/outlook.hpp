// What all the states of one search share: above all, what the opponent is expected to do on each day.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "photosynthesis/settings.hpp"

namespace photosynthesis {

struct ExpectedDay {
    Cells free = 0;        // soil that the opponent does not hold in the morning
    TreeSummary opponent;  // their trees in the evening
    Trees eager;           // the same, had they grown every tree instead
    int fellings = 0;      // by them
    int spending = 0;
    float trust = 1;

    // The recipe's rates.
    Value sun_rate = 0;
    float tree_rate = 0;
    std::array<Value, 6> income_rates{};  // by direction: the summed weights of the later days that have it
};

struct Outlook {
    Settings settings;
    int end = days;  // the search stops on the morning of this day
    std::array<ExpectedDay, days + 1> by_day;
    std::array<Value, cell_count + 1> discounted{};  // a point for each tree, times the size factor for all but one

    Outlook() = default;

    /// For player 0, against an opponent who follows `opponent_plan` and then only waits.
    Outlook(const Settings& chosen, const Game& game, int horizon, std::span<const Action> opponent_plan = {})
        : settings(chosen), end(std::min(days, game.day + horizon)) {
        Trees trees = game.players[1].trees;
        auto action = opponent_plan.begin();
        float trust = 1;
        for (int day = game.day; day <= end; ++day, trust *= settings.trust) {
            ExpectedDay& expected = by_day[static_cast<std::size_t>(day)];
            expected.trust = trust;
            expected.free = game.soil & ~trees.all();
            expected.eager = trees.grown(day == game.day ? could_grow(game.players[1]) : board);
            while (action != opponent_plan.end()) {
                const Action next = *action++;
                if (next.verb == Verb::wait) break;
                expected.fellings += next.verb == Verb::complete ? 1 : 0;
                expected.spending += cost(trees, next);
                apply_action(trees, next);
            }
            expected.opponent = TreeSummary(trees);
            set_rates(expected, day);
        }
        double factor = point;
        for (std::size_t n = 1; n < discounted.size(); ++n, factor *= settings.size_factor)
            discounted[n] = static_cast<Value>(static_cast<double>(n) * factor);
    }

    const ExpectedDay& operator[](int day) const { return by_day[static_cast<std::size_t>(day)]; }

private:
    static Cells could_grow(const Player& player) {
        Cells cells = 0;
        for (std::size_t size = 0; size < 3; ++size)
            if (!player.asleep && growing_cost(player.trees, size) <= player.sun) cells |= player.trees[size];
        return cells & ~player.dormant;
    }

    void set_rates(ExpectedDay& expected, int day) const {
        const int left = days - 1 - day;
        expected.sun_rate = point * (settings.sun_rate ? 33 + left : 33) / 100;
        expected.tree_rate = settings.tree_value ? std::min(1.F, 0.09F * static_cast<float>(left)) / 11 : 0;
        double weight = settings.future_sun ? 0.7 * point : 0;
        for (int later = day + 1; later < days; ++later, weight *= 0.98)
            expected.income_rates[static_cast<std::size_t>(later % 6)] += static_cast<Value>(weight);
    }
};

}  // namespace photosynthesis
