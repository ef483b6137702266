// What the windows imply, worked out once: which arcs a tour can use, and where in the tour.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tsptw/instance.hpp"
#include "tsptw/places.hpp"

namespace tsptw {

struct Arc {
    std::uint8_t from;
    std::uint8_t to;
};

/// Here the customers are numbered in order of their deadlines, so the first of a set is the most urgent.
struct Network {
    explicit Network(const Instance& instance);

    std::size_t size() const { return windows.size(); }

    /// Whether, from this place and time, even a shortest path misses the deadline of one of the unvisited.
    bool strands_someone(std::size_t place, Time time, const Places& unvisited) const {
        const auto late = [&](std::size_t customer) { return time > leave_by(place, customer); };
        const Time safe = time + farthest[place];  // deadlines from here on can be met wherever they are
        const std::size_t found =
            unvisited.find([&](std::size_t customer) { return late(customer) || windows[customer].due >= safe; });
        return found != max_places && late(found);
    }

    std::vector<int> names;       ///< each place's number in the file
    Square<Time> travel;          ///< (from, to)
    std::vector<Window> windows;  ///< none opens before its place can be reached

    /// (from, to): the last time at `from` that still meets the deadline of `to`. It goes by the shortest path, since
    /// a detour may be quicker than the direct arc.
    Square<Time> leave_by;

    std::vector<Time> farthest;       ///< the longest of the shortest paths from each place
    std::vector<Places> may_precede;  ///< the customers that fit in before each, and itself
    std::vector<Places> may_follow;   ///< the customers that can come directly after each place

    /// [k]: the arcs that can lead to a customer after whom k others remain.
    std::vector<std::vector<Arc>> arcs_leaving;
};

}  // namespace tsptw
