// The game as one player's search sees it, and what it is worth. The opponent's trees are in the outlook.
#pragma once

#include <cstddef>
#include <cstdint>

#include "photosynthesis/outlook.hpp"

namespace photosynthesis {

constexpr Value scaled(Value value, float factor) { return static_cast<Value>(static_cast<float>(value) * factor); }

struct Position {
    Trees trees;
    Cells dormant = 0;
    int sun = 0;
    int opponent_sun = 0;
    int lead = 0;  // in points, since the search began; without the opponent's soil bonus, which no line changes
    int nutrients = 0;
    int day = 0;
    int opponent_fellings = 0;  // still to come today

    static Position of(const Outlook& outlook, const Game& game) {
        return {.trees = game.players[0].trees,
                .dormant = game.players[0].dormant,
                .sun = sun_unit * game.players[0].sun,
                .opponent_sun = sun_unit * game.players[1].sun,
                .nutrients = game.nutrients,
                .day = game.day,
                .opponent_fellings = outlook[game.day].fellings};
    }

    /// Calls `offer(action, price)`. Each free cell is offered a seed from one tree only, the largest in reach.
    void for_each_affordable(const Outlook& outlook, const auto& offer) const {
        const int funds = sun / sun_unit;
        const Cells active = ~dormant;
        if (funds >= felling_cost)
            for_each_cell(trees[3] & active, [&](Cell tree) { offer({Verb::complete, tree}, felling_cost); });
        for (std::size_t size = 0; size < 3; ++size)
            if (const int price = growing_cost(trees, size); price <= funds)
                for_each_cell(trees[size] & active, [&](Cell tree) { offer({Verb::grow, tree}, price); });

        const int price = count(trees[0]);
        Cells free = price <= funds ? outlook[day].free & ~trees.all() : 0;
        for (std::size_t size = 3; size > 0; --size)
            for_each_cell(trees[size] & active, [&](Cell tree) {
                for_each_cell(free & within[size][tree], [&](Cell cell) { offer({Verb::seed, tree, cell}, price); });
                free &= ~within[size][tree];
            });
    }

    /// Where an action comes in a day: felling, growing from size 2, 1 and 0, seeding, waiting.
    [[nodiscard]] std::uint8_t phase_of(Action action) const {
        if (action.verb == Verb::wait) return 6;
        return static_cast<std::uint8_t>(action.verb == Verb::seed ? 5 : 4 - trees.size_at(action.tree));
    }

    void act(const Outlook& outlook, Action action, int price) {
        sun -= sun_unit * price;
        dormant |= apply_action(trees, action);
        if (action.verb != Verb::complete) return;
        lead += nutrients + soil_bonus(only(action.tree));
        if (opponent_fellings > 0) opponent_fells(outlook);  // in the same turn, so for the same nutrients
        if (!outlook.settings.nutrient_decay) deplete();
    }

    void sleep(const Outlook& outlook) {
        while (opponent_fellings > 0) opponent_fells(outlook);
        if (outlook.settings.nutrient_decay) deplete();
        const ExpectedDay& past = outlook[day++];
        dormant = 0;
        opponent_fellings = outlook[day].fellings;
        opponent_sun -= sun_unit * past.spending;
        if (day == days) return;
        gather(past.opponent.trees, sun_unit - outlook.settings.eager_share);
        gather(past.eager, outlook.settings.eager_share);
    }

    /// The recipe's score.
    [[nodiscard]] Value recipe_value(const Outlook& outlook) const {
        if (day == days) return final_value();
        const ExpectedDay& today = outlook[day];
        Value value = point * lead + today.sun_rate * (sun - opponent_sun) / sun_unit;
        const Trees forest = trees | today.opponent.trees;
        for (int direction = 0; direction < 6; ++direction) {
            const Cells lit = sunlit(forest, direction);
            value += today.income_rates[static_cast<std::size_t>(direction)] *
                     (trees.height(lit) - today.opponent.trees.height(lit));
        }
        if (outlook.settings.crowding)
            for (const int pairs : pairs_in_line(trees.all())) value -= point * pairs;
        const auto number = [&](std::size_t size) {
            return outlook.discounted[static_cast<std::size_t>(count(trees[size]))];
        };
        return value + scaled(number(1) + 4 * number(2) + 11 * number(3),
                              today.tree_rate * (static_cast<float>(nutrients) - 0.5F));
    }

    /// The lead expected at the end of the game if nothing more is done today.
    [[nodiscard]] Value fitted_value(const Outlook& outlook) const {
        Position next = *this;
        next.sleep(outlook);
        if (next.day == days) return next.final_value();
        const Features found =
            features(TreeSummary(trees), next.sun, outlook[day].opponent, next.opponent_sun, next.nutrients, next.day);
        return point * next.lead + linear_value(found, *outlook.settings.weights, next.day);
    }

private:
    /// Trees break a tie.
    [[nodiscard]] Value final_value() const {
        return point * (lead + sun / (3 * sun_unit)) - point * opponent_sun / (3 * sun_unit) +
               point / 100 * count(trees.all());
    }

    void deplete() { nutrients -= nutrients > 0 ? 1 : 0; }

    void opponent_fells(const Outlook& outlook) {
        --opponent_fellings;
        lead -= nutrients;
        if (!outlook.settings.nutrient_decay) deplete();
    }

    void gather(const Trees& opponent, int share) {
        const Cells lit = sunlit(trees | opponent, day);
        sun += share * trees.height(lit);
        opponent_sun += share * opponent.height(lit);
    }
};

}  // namespace photosynthesis
