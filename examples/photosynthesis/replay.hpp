// Checks the engine against a game that the official referee recorded.
#pragma once

#include <array>
#include <string>

#include "common/text.hpp"

namespace photosynthesis {

struct Replay {
    int turns = 0;  // that were reproduced
    std::array<int, 2> scores{};
    std::string difference;  // the first, with its place; empty if there is none
};

/// Plays the actions of `trace` from its first position. Throws `common::InputError` if it is not a trace.
Replay replay(const common::Text& trace);

}  // namespace photosynthesis
