// A lower bound on the rest of a tour, by Lagrangian relaxation.
//
// The rest of a tour is a walk to the depot with a known number of stops. The cheapest such walk is easy to tabulate
// if it may repeat some customers and miss others, but it then circles among a few close ones. So each visit to a
// customer costs a penalty, its Lagrange multiplier. A true tour pays exactly the penalties of its unvisited customers,
// so the cheapest walk less those penalties is a bound whatever the penalties are. They are tuned until the walk is
// much like a tour.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "tsptw/network.hpp"

namespace tsptw {

class WalkBound {
public:
    explicit WalkBound(const Network& network);

    Time penalty(std::size_t customer) const { return penalties_[customer]; }

    /// The least cost from `place` through `left` customers, whose penalties add up to `penalties`, and home.
    std::optional<Time> rest(std::size_t place, std::size_t left, Time penalties) const {
        const Time walk = walks_(left, place).best.cost;
        if (walk == no_walk) return std::nullopt;
        return (walk - penalties + scale - 1) >> scale_bits;
    }

private:
    // Penalties and walks are in fractions of a unit, since whole ones are too coarse for a file of small integers.
    static constexpr int scale_bits = 6;
    static constexpr Time scale = Time{1} << scale_bits;
    static constexpr Time no_walk = Time{1} << 62;
    static constexpr Time max_penalty = no_walk / 4 / Time{max_places};  // so that no sum overflows

    struct Walk {
        Time cost = no_walk;
        std::size_t next = depot;
    };

    /// The two cheapest walks from a place that begin differently, so that no walk need turn straight back.
    struct Walks {
        Walk best;
        Walk second;

        const Walk& after(std::size_t previous) const { return best.next == previous ? second : best; }
    };

    void tabulate(const Network& network);
    std::vector<int> count_visits() const;

    std::vector<Time> penalties_;
    Square<Walks> walks_;  ///< (customers left, place)
};

}  // namespace tsptw
