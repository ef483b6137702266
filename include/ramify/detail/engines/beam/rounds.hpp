// A layer is expanded in rounds, and the admission thresholds move only between them. Where a round ends depends on
// nothing but the search itself, so the same candidates are turned away however the work is divided.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ramify/detail/platform/requirements.hpp>

namespace ramify::detail {

struct beam_rounds {
    std::size_t begin = 0;  // of this round, in the layer
    std::size_t end = 0;
    double yield = 1;  // candidates added for each parent, in the last round
    double first_yield = 1;
    bool under_way = false;

    void begin_layer() { begin = end = 0; }

    // A round should add half a layer of candidates, going by the last. It must not swamp the pool if it adds as
    // many for each parent as the first round of a layer does, which has no threshold.
    void begin_round(std::size_t most_kept, std::size_t layer_size) {
        const double wanted = static_cast<double>(most_kept) / 2 + 8;
        const double parents = std::min(wanted / (end == 0 ? first_yield : yield), 16 * wanted / first_yield);
        begin = end;
        end += static_cast<std::size_t>(std::min(parents + 1, static_cast<double>(layer_size - begin)));
        under_way = true;
    }

    void end_round(std::size_t added) {
        yield = static_cast<double>(added + 1) / static_cast<double>(end - begin);
        if (begin == 0) first_yield = std::max(yield, 1.0);
        under_way = false;
    }
};

}  // namespace ramify::detail
