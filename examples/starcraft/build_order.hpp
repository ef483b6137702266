// Writes a plan out for people.
#pragma once

#include <ostream>
#include <span>
#include <vector>

#include "starcraft/rules.hpp"

namespace starcraft {

struct Item {
    const char* one;  // its name
    const char* many;
    int count;
};

/// What is ordered, leaving out what is not.
std::vector<Item> items(const Stock& orders);

/// A line for each building, upgrade and wave. The units that are hatched between two of those share a line.
void print_build_order(std::ostream& out, const Rules& rules, std::span<const Step> plan);

}  // namespace starcraft
