// The prunings of the two models, each with the reason why it loses no optimum.
#pragma once

#include <ramify/pruning.hpp>
#include <tuple>

#include "starcraft/rules.hpp"

namespace starcraft {

/// The prunings that both models share.
template <class State>
auto shared_prunings() {
    return std::tuple{
        // Supply beyond `units` is never used, so the same plan without that overlord is as good.
        ramify::skip_move("overlord-cap", ramify::exact,
                          [](const Rules& rules, const State& state, const Step& step) {
                              return step.orders.overlords > 0 &&
                                     state.base.overlords + step.orders.overlords > overlords_for(rules.units);
                          }),
        // Hatcheries mostly come one at a time, unless they are there to use up drones at the end.
        ramify::skip_move("one-hatchery", ramify::heuristic,
                          [](const Rules& rules, const State& state, const Step& step) {
                              return step.orders.hatcheries > 1 && !rules.goal(state.base.after(step.orders));
                          }),
    };
}

template <class State>
auto exact_prunings() {
    // An upgrade takes no slot and no drone, and counts only in a wave or at the goal. Until then it can be put
    // off by a second, with its minerals kept.
    const auto too_early = [](const Rules& rules, const State& state, const Step& step) {
        if (step.orders.upgrades() == 0 || (step.second + 1) % rules.wave_period == 0) return false;
        Base next = state.base;
        rules.survives_second(next, step.second);
        return !rules.goal(next.after(step.orders));
    };
    return std::tuple_cat(shared_prunings<State>(),
                          std::tuple{ramify::skip_move("late-upgrades", ramify::exact, too_early)});
}

template <class State>
auto spend_all_prunings() {
    // The leftover minerals would pay for a wanted overlord in a free slot, and the same orders with it dominate
    // these.
    const auto wastes_an_overlord = [](const Rules& rules, const State& state, const Step& step) {
        return state.available(rules, step.second) - step.orders.cost() >= price::overlord &&
               step.orders.slots() < state.base.hatcheries &&
               state.base.overlords + step.orders.overlords < overlords_for(rules.units);
    };
    // Orders that had the minerals and the supply before a wave leave the same base after it, unless an upgrade
    // changes what the wave takes.
    const auto waits_for_nothing = [](const Rules& rules, const State& state, const Step& step) {
        return state.available(rules, step.second - 1) >= step.orders.cost() && step.orders.upgrades() == 0 &&
               state.base.after(step.orders).units() <= rules.supply(state.base);
    };
    // With no wave left before the deadline the two upgrades are alike, so they may as well come in one order.
    const auto defence_first = [](const Rules& rules, const State& state, const Step& step) {
        return step.orders.defence && !step.orders.attack && !state.base.attack &&
               step.second / rules.wave_period == rules.deadline / rules.wave_period;
    };
    return std::tuple_cat(shared_prunings<State>(),
                          std::tuple{ramify::skip_move("spare-overlord", ramify::exact, wastes_an_overlord),
                                     ramify::skip_move("needless-wait", ramify::exact, waits_for_nothing),
                                     ramify::skip_move("attack-first", ramify::exact, defence_first)});
}

}  // namespace starcraft
