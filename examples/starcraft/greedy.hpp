// The obvious strategy, to measure the best plan against: all the drones first, then the zerglings.
#pragma once

#include <optional>
#include <vector>

#include "starcraft/rules.hpp"

namespace starcraft {

/// Buys the next thing on its list as soon as it can. Empty if a wave or the deadline comes first.
std::optional<std::vector<Step>> greedy_plan(const Rules& rules, Leftover leftover);

}  // namespace starcraft
