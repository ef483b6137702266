#pragma once

#include <cstddef>
#include <limits>

namespace ramify {

// What explore keeps. Each includes the ones before it.
enum class keep {
    counts,  // the size of each layer
    values,  // a table of every state and its best value
    paths,   // how each state was reached
};

struct explore_settings {
    ramify::keep keep = ramify::keep::paths;
    // Leaves out states whose value is further than this from zero.
    double radius = std::numeric_limits<double>::infinity();
    // How many states to expect. Saves growing the table.
    std::size_t reserve = 0;
};

}  // namespace ramify
