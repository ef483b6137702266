// The rules: two players, acting at the same time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "photosynthesis/board.hpp"

namespace photosynthesis {

constexpr int days = 24;
constexpr int felling_cost = 4;

enum class Verb : std::uint8_t { wait, complete, grow, seed };

struct Action {
    Verb verb = Verb::wait;
    Cell tree = nowhere;
    Cell target = nowhere;  // of a seed

    bool operator==(const Action&) const = default;
};

/// The sun that it takes to grow one of `trees` from `size`.
constexpr int growing_cost(const Trees& trees, std::size_t size) { return (2 << size) - 1 + count(trees[size + 1]); }

constexpr int cost(const Trees& trees, Action action) {
    if (action.verb == Verb::grow) return growing_cost(trees, trees.size_at(action.tree));
    if (action.verb == Verb::seed) return count(trees[0]);
    return action.verb == Verb::complete ? felling_cost : 0;
}

/// Changes `trees` by a legal action, and returns those that it leaves dormant.
constexpr Cells apply_action(Trees& trees, Action action) {
    const Cells tree = only(action.tree);
    switch (action.verb) {
        case Verb::grow:
            trees = trees.grown(tree);
            return tree;
        case Verb::seed:
            trees[0] |= only(action.target);
            return tree | only(action.target);
        case Verb::complete:
            trees[3] &= ~tree;
            return 0;
        default:
            return 0;
    }
}

struct Player {
    Trees trees;
    Cells dormant = 0;
    int sun = 0;
    int score = 0;
    bool asleep = false;

    bool operator==(const Player&) const = default;
};

struct Game {
    Cells soil = board;  // all but the holes
    std::array<Player, 2> players{};
    int day = 0;
    int nutrients = 20;

    bool operator==(const Game&) const = default;

    [[nodiscard]] bool over() const { return day == days; }
    [[nodiscard]] Trees forest() const { return players[0].trees | players[1].trees; }

    /// The same game with `seat` as player 0, which is how a bot is told it.
    [[nodiscard]] Game seen_by(std::size_t seat) const {
        return {soil, {players[seat], players[1 - seat]}, day, nutrients};
    }

    [[nodiscard]] bool legal(std::size_t seat, Action action) const {
        if (action.verb == Verb::wait) return true;
        const Player& player = players[seat];
        if (player.asleep || (player.trees.all() & ~player.dormant & only(action.tree)) == 0) return false;
        const std::size_t size = player.trees.size_at(action.tree);
        const bool possible = action.verb == Verb::seed
                                  ? (within[size][action.tree] & soil & ~forest().all() & only(action.target)) != 0
                                  : (size == 3) == (action.verb == Verb::complete);
        return possible && cost(player.trees, action) <= player.sun;
    }

    [[nodiscard]] std::vector<Action> legal_actions(std::size_t seat) const {
        std::vector<Action> actions{Action{}};
        const auto offer = [&](Action action) {
            if (legal(seat, action)) actions.push_back(action);
        };
        for_each_cell(players[seat].trees.all(), [&](Cell tree) {
            offer({Verb::complete, tree});
            offer({Verb::grow, tree});
            for_each_cell(within[3][tree], [&](Cell target) { offer({Verb::seed, tree, target}); });
        });
        return actions;
    }

    /// One turn. Both actions are judged by the state before it, and an illegal one counts as waiting.
    void play(std::array<Action, 2> actions) {
        for (const std::size_t seat : {0U, 1U})
            if (!legal(seat, actions[seat])) actions[seat] = {};
        const bool collision =
            actions[0].verb == Verb::seed && actions[1].verb == Verb::seed && actions[0].target == actions[1].target;
        const int worth = nutrients;
        for (const std::size_t seat : {0U, 1U}) {
            if (collision)
                players[seat].dormant |= only(actions[seat].tree);
            else
                act(players[seat], actions[seat], worth);
        }
        if (players[0].asleep && players[1].asleep && ++day < days) dawn();
    }

    void dawn() {
        const Cells lit = sunlit(forest(), day);
        for (Player& player : players) {
            player.asleep = false;
            player.dormant = 0;
            player.sun += player.trees.height(lit);
        }
    }

    /// With the sun that is left, and with the trees if that is a tie.
    [[nodiscard]] std::array<int, 2> final_scores() const {
        const int a = players[0].score + players[0].sun / 3;
        const int b = players[1].score + players[1].sun / 3;
        if (a != b) return {a, b};
        return {a + count(players[0].trees.all()), b + count(players[1].trees.all())};
    }

private:
    void act(Player& player, Action action, int worth) {
        player.sun -= cost(player.trees, action);
        player.dormant |= apply_action(player.trees, action);
        player.asleep = action.verb == Verb::wait;
        if (action.verb == Verb::complete) {
            player.score += worth + soil_bonus(only(action.tree));
            nutrients = std::max(0, nutrients - 1);
        }
    }
};

}  // namespace photosynthesis
