// Counting the cubes at each distance from solved.
#pragma once

#include <cstddef>
#include <ramify/search/explore.hpp>
#include <vector>

#include "cube/ranked.hpp"

namespace cube {

struct Census {
    std::vector<std::size_t> layers;
    ramify::stopped stopped;
    ramify::stats stats;
};

inline Census census_by_hash(Metric metric, const ramify::options& options = {}) {
    const auto all = ramify::explore(ramify::problem(Packed(identity), metric),
                                     {.keep = ramify::keep::counts, .reserve = order_count * twist_count}, options);
    return {all.layers, all.stopped, all.stats};
}

inline Census census_by_rank(Metric metric, const ramify::options& options = {}) {
    const auto all =
        ramify::explore(ramify::problem(Ranked{}, Tables{metric}), {.keep = ramify::keep::counts}, options);
    return {all.layers, all.stopped, all.stats};
}

}  // namespace cube
