// Plays one game against a referee.
#pragma once

#include <algorithm>
#include <istream>
#include <ostream>
#include <vector>

#include "photosynthesis/planner.hpp"
#include "photosynthesis/protocol.hpp"

namespace photosynthesis {

/// The starting leagues allow only some kinds of action, and disqualify a bot that plays any other. If the plan is of
/// no use there, whatever is listed is better than waiting.
inline Action first_listed(const std::vector<Action>& plan, const std::vector<Action>& listed) {
    if (plan.front() == Action{}) return {};  // waiting is always allowed
    const auto planned = std::find_first_of(plan.begin(), plan.end() - 1, listed.begin(), listed.end());
    if (planned != plan.end() - 1) return *planned;
    const auto other = std::find_if(listed.begin(), listed.end(), [](Action action) { return action != Action{}; });
    return other == listed.end() ? Action{} : *other;
}

/// Answers each turn until the input stops. Plans afresh every time, since the opponent has moved too.
inline void serve(std::istream& input, std::ostream& output, const Settings& settings, Budget budget) {
    Reader in(input, "standard input");
    Planner planner(settings, budget);
    if (!in.next_line()) return;
    const Cells soil = read_soil(in);
    while (in.next_line()) {
        const auto start = Clock::now();
        const Turn turn = read_turn(in, soil);
        output << to_text(first_listed(planner.plan(turn.game, start), turn.actions)) << '\n' << std::flush;
    }
}

}  // namespace photosynthesis
