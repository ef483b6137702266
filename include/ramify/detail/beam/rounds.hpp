// A beam's thresholds move only between rounds, whose ends depend on nothing but the search itself. So one thread and
// many turn the same candidates away.
#pragma once

#include <algorithm>
#include <cstddef>

namespace ramify::detail {

class beam_rounds {
public:
    [[nodiscard]] std::size_t end() const { return end_; }

    void begin_layer() { begin_ = end_ = 0; }

    // A round should add half a layer of candidates, going by the last. It must not swamp the pool if it adds as
    // many for each parent as the first round of a layer does, which has no threshold.
    void begin_round(std::size_t most_kept, std::size_t layer_size) {
        const double wanted = static_cast<double>(most_kept) / 2 + 8;
        const double parents = std::min(wanted / (end_ == 0 ? first_yield_ : yield_), 16 * wanted / first_yield_);
        begin_ = end_;
        end_ += static_cast<std::size_t>(std::min(parents + 1, static_cast<double>(layer_size - begin_)));
    }

    void end_round(std::size_t added) {
        yield_ = static_cast<double>(added + 1) / static_cast<double>(end_ - begin_);
        if (begin_ == 0) first_yield_ = std::max(yield_, 1.0);
    }

private:
    template <class>
    friend struct stored;

    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    double yield_ = 1;  // candidates added for each parent
    double first_yield_ = 1;
};

}  // namespace ramify::detail
