// Plays one game against a referee.
#pragma once

#include <istream>
#include <ostream>

#include "photosynthesis/planner.hpp"
#include "photosynthesis/protocol.hpp"

namespace photosynthesis {

/// Answers each turn until the input stops. Plans afresh every time, since the opponent has moved too.
inline void serve(std::istream& input, std::ostream& output, const Settings& settings, Budget budget) {
    Reader in(input, "standard input");
    Planner planner(settings, budget);
    if (!in.next_line()) return;
    const Cells soil = read_soil(in);
    while (in.next_line()) {
        const auto start = Clock::now();
        const Turn turn = read_turn(in, soil);
        output << to_text(planner.plan(turn.game, start).front()) << '\n' << std::flush;
    }
}

}  // namespace photosynthesis
