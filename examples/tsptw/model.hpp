// The travelling salesman with time windows: leave the depot at time 0, serve each customer within their window, and
// come back, travelling as little as possible. Waiting is free.
#pragma once

#include <ramify/problem.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "tsptw/network.hpp"
#include "tsptw/places.hpp"
#include "tsptw/walk_bound.hpp"

namespace tsptw {

/// What all tours share.
struct Tables : Network {
    explicit Tables(const Instance& instance) : Network(instance), walks(*this) {}

    WalkBound walks;
};

/// A tour so far.
struct Tour {
    using value_type = Time;
    using move_type = int;  // the next customer, numbered as in the file

    Places unvisited;
    Time time = 0;
    Time penalties = 0;  // of the unvisited, for the bound
    std::uint32_t place = depot;
    std::uint32_t left = 0;  // how many are unvisited

    void successors(const Tables& tables, auto&& emit) const {
        if (goal()) return;
        // The next customer must be reachable from here, and must leave time for the first one that is unvisited.
        const Places choices = unvisited & tables.may_follow[place] & tables.may_precede[unvisited.first()];
        choices.for_each([&](std::size_t next) {
            const Time travel = tables.travel(place, next);
            const Time served = std::max(time + travel, tables.windows[next].ready);
            const Time way_home = left == 1 ? tables.travel(next, depot) : 0;
            if (served > tables.windows[next].due || served + way_home > tables.windows[depot].due) return;
            const Tour longer{unvisited.without(next), served, penalties - tables.walks.penalty(next),
                              static_cast<std::uint32_t>(next), left - 1};
            emit(longer, travel + way_home, tables.names[next]);
        });
    }

    bool goal() const { return left == 0; }

    std::optional<Time> bound(const Tables& tables) const {
        return goal() ? 0 : tables.walks.rest(place, left, penalties);
    }

    // The time is no part of the key, because the earlier tour can do whatever the later one can.
    auto key() const { return std::pair{unvisited, place}; }
    bool dominates(const Tour& other) const { return time <= other.time; }

    // No key comes back in a later stage, so a beam need not remember the ones that it has kept.
    std::size_t stage() const { return max_places - left; }

    static auto prunings() {
        return std::tuple{ramify::drop_state("stranded", ramify::exact, [](const Tables& tables, const Tour& tour) {
            return tables.strands_someone(tour.place, tour.time, tour.unvisited);
        })};
    }
};

inline Tour at_the_depot(const Tables& tables) {
    Tour start;
    for (std::size_t customer = 1; customer < tables.size(); ++customer) {
        start.unvisited.insert(customer);
        start.penalties += tables.walks.penalty(customer);
        ++start.left;
    }
    return start;
}

inline auto problem(const Tables& tables) { return ramify::problem(at_the_depot(tables), tables); }

}  // namespace tsptw
