// What single drivers take, beside the options that all do.
#pragma once

#include <cstddef>
#include <limits>
#include <ramify/detail/platform/requirements.hpp>
#include <vector>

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
    double radius = std::numeric_limits<double>::max();
    // How many states to expect. Saves growing the table.
    std::size_t reserve = 0;
};

struct astar_settings {
    // Above 1 the search is greedier. Guided by bound(), its value is then within this factor of the optimum.
    double weight = 1;
};

// For branch_and_bound and ida_star.
struct depth_first_settings {
    // Room for this many states in a table of duplicates, which threads divide among them. Without one, only cycles
    // are caught.
    std::size_t table = 0;
};

// For beam and anytime_beam.
struct beam_settings {
    // How many states each layer keeps; for anytime_beam, in its first pass. Left at 0, a beam with a time limit fits
    // its width to that, any other beam takes 1000, and anytime_beam begins with 1.
    std::size_t width = 0;
    // quotas[n]: after the best `width`, more are kept until this many of the layer have niche() n.
    std::vector<std::size_t> quotas{};
    // The most moves in a line, or 0 for no limit. Without a goal(), every line of this length is a solution.
    std::size_t depth = 0;
};

struct k_best_settings {
    // How many paths to find. A bare number may stand for these settings: k_best(problem, 3).
    std::size_t k = 1;
};

}  // namespace ramify
