// Writes a plan out, for people and as JSON.
#pragma once

#include <ostream>
#include <span>

#include "common/json.hpp"
#include "starcraft/rules.hpp"

namespace starcraft {

/// A table with a line for each step and each wave, and the base as it then stands.
void print_build_order(std::ostream& out, const Rules& rules, std::span<const Step> plan);

/// Such as {"second": 12, "orders": {"drone": 2}}.
common::Json to_json(const Step& step);

}  // namespace starcraft
