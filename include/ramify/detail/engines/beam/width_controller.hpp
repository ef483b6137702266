// A beam against the clock: how early it must stop to be on time, and how wide it can afford to be.
#pragma once

#include <ramify/detail/run/limits.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ramify::detail {

template <class Node>
class width_controller {
public:
    // Call between layers.
    void measure(const limits& run) {
        const double now = run.seconds();
        if (now > last_time_ && run.expanded > last_count_) {
            const bool first = nodes_ == 0;
            seconds_ = fading * seconds_ + (now - last_time_);
            nodes_ = fading * nodes_ + static_cast<double>(run.expanded - last_count_);
            fastest_ = first ? per_node() : std::min(fastest_, per_node());
        }
        last_time_ = now;
        last_count_ = run.expanded;
    }

    // Roughly the longest stretch without a look at the clock: cutting a pool, collecting the tree, and destroying
    // states, which is taken to cost as much as making them.
    [[nodiscard]] double longest_step(std::size_t candidates, std::size_t tree, double branching) const {
        const double to_destroy = std::is_trivially_destructible_v<Node> ? 0 : 2 * fastest_ / std::max(branching, 1.0);
        const double per_candidate = (40 + sizeof(Node) / 2.0) * 1e-9 + to_destroy;
        return static_cast<double>(candidates) * per_candidate + static_cast<double>(tree) * 10e-9;
    }

    // When a layer of this size will be over.
    [[nodiscard]] double end_of_layer(std::size_t size) const {
        return last_time_ + (nodes_ > 0 ? static_cast<double>(size) * per_node() : 0);
    }

    [[nodiscard]] double replay(std::size_t depth) const { return static_cast<double>(depth) * per_step(); }

    // The width at which the remaining layers would fill the remaining time.
    [[nodiscard]] double filling_width(const limits& run, double layers_left) const {
        const double share = (run.deadline() * safety - last_time_) / layers_left - per_step();
        return share / (nodes_ > 0 ? per_node() : first_guess);
    }

    // The width to take next. Timings of a much smaller layer say little, so it leaps to only a third of the above.
    [[nodiscard]] std::size_t width(const limits& run, double layers_left, std::size_t last_layer) const {
        const double fits = filling_width(run, layers_left);
        const double steady = 4.0 * static_cast<double>(last_layer) + 8;
        const double chosen = std::max(fits / 3, nodes_ > 0 ? std::min(fits, steady) : steady);
        return static_cast<std::size_t>(std::clamp(chosen, 1.0, 1e9));
    }

private:
    static constexpr double fading = 0.8;
    static constexpr double safety = 0.97;
    static constexpr double first_guess = 50e-6;  // seconds for an expansion

    [[nodiscard]] double per_node() const { return seconds_ / nodes_; }

    // To replay a move, and to put the state into fresh memory.
    [[nodiscard]] double per_step() const { return fastest_ + sizeof(Node) * 4e-9; }

    double seconds_ = 0;  // recent layers count most
    double nodes_ = 0;
    double fastest_ = 0;  // per node; unlike the recent mean, one stall of the machine does not move it
    double last_time_ = 0;
    std::uint64_t last_count_ = 0;
};

}  // namespace ramify::detail
