#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace photosynthesis {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// What one turn may take.
struct Budget {
    double turn_ms = 100;     // as the referee measures it
    std::uint64_t nodes = 0;  // expansions; if not 0 they alone count, and games repeat
    unsigned threads = 1;     // 0 for one on each core
    std::size_t bytes = std::numeric_limits<std::size_t>::max();

    /// The rest of the turn is left for the pipes and for a busy machine.
    [[nodiscard]] Milliseconds thinking_time() const { return Milliseconds(std::max(0.7 * turn_ms - 2, turn_ms / 4)); }

    /// A width at which a search of eight days usually ends in time.
    [[nodiscard]] std::size_t width() const {
        const double fits = nodes != 0 ? static_cast<double>(nodes) / 60 : 12 * thinking_time().count();
        return static_cast<std::size_t>(std::clamp(fits, 2., 4000.));
    }
};

}  // namespace photosynthesis
