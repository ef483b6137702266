// A beam against the clock: how early it must stop to be on time, and how wide it can afford to be.
#pragma once

#include <ramify/detail/budget.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace ramify::detail {

class beam_pace {
public:
    // Call between layers.
    void measure(const budget& limits) {
        const double now = limits.seconds();
        if (now > last_time_ && limits.expanded > last_count_) {
            seconds_ = fading * seconds_ + (now - last_time_);
            nodes_ = fading * nodes_ + static_cast<double>(limits.expanded - last_count_);
        }
        last_time_ = now;
        last_count_ = limits.expanded;
    }

    // Roughly the longest stretch without a look at the clock, and the clean-up: cutting a pool, collecting the
    // trail, and playing the best line again.
    [[nodiscard]] double margin(std::size_t pool_nodes, std::size_t node_bytes, std::size_t trail,
                                std::size_t replayed) const {
        const double cutting = static_cast<double>(pool_nodes) * (40 + static_cast<double>(node_bytes) / 2) * 1e-9;
        return cutting + static_cast<double>(trail) * 10e-9 + static_cast<double>(replayed) * per_step(node_bytes);
    }

    // The width at which the remaining layers fill the remaining time. It grows slowly, since early timings are rough.
    [[nodiscard]] std::size_t width(const budget& limits, std::size_t layers_left, std::size_t last_layer,
                                    std::size_t node_bytes) const {
        const double most = 4.0 * static_cast<double>(last_layer) + 8;
        if (nodes_ == 0) return static_cast<std::size_t>(most);
        const double share = (limits.deadline() * safety - last_time_) / (static_cast<double>(layers_left) + 1);
        return static_cast<std::size_t>(std::clamp((share - per_step(node_bytes)) / per_node(), 1.0, most));
    }

private:
    static constexpr double fading = 0.8;
    static constexpr double safety = 0.97;

    [[nodiscard]] double per_node() const { return nodes_ > 0 ? seconds_ / nodes_ : 0; }

    // To replay a move, and to put the state into fresh memory.
    [[nodiscard]] double per_step(std::size_t bytes) const { return per_node() + static_cast<double>(bytes) * 4e-9; }

    double seconds_ = 0;  // recent layers count most
    double nodes_ = 0;
    double last_time_ = 0;
    std::uint64_t last_count_ = 0;
};

}  // namespace ramify::detail
