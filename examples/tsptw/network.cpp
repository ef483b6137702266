#include "tsptw/network.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tsptw {
namespace {

std::vector<int> by_deadline(const Instance& instance) {
    std::vector<int> names(instance.size());
    std::iota(names.begin(), names.end(), 0);
    const auto urgency = [&](int name) {
        return std::pair{instance.windows[static_cast<std::size_t>(name)].due, name};
    };
    std::ranges::sort(names.begin() + 1, names.end(), {}, urgency);
    return names;
}

/// The Floyd-Warshall algorithm. No tour passes through the depot, so no path does.
Square<Time> shortest_paths(Square<Time> times, std::size_t size) {
    for (std::size_t via = 1; via < size; ++via) {
        for (std::size_t from = 0; from < size; ++from) {
            const Time first_leg = times(from, via);
            for (std::size_t to = 0; to < size; ++to) {
                times(from, to) = std::min(times(from, to), first_leg + times(via, to));
            }
        }
    }
    return times;
}

/// Keeps the arc if every other customer fits in before it or after it. Those who fit on one side only confine it to
/// a part of the tour.
void consider_arc(Network& network, const Square<Time>& shortest, std::size_t from, std::size_t to) {
    const Time travel = network.travel(from, to);
    const Time earliest_end = std::max(network.windows[from].ready + travel, network.windows[to].ready);
    const Time latest_start = std::min(network.windows[from].due, network.windows[to].due - travel);
    if (earliest_end > network.windows[to].due) return;

    std::size_t fewest_after = 0;
    std::size_t most_after = 0;
    for (std::size_t other = 1; other < network.size(); ++other) {
        if (other == from || other == to) continue;
        const bool before = from != depot && network.windows[other].ready + shortest(other, from) <= latest_start;
        const bool after = earliest_end <= network.leave_by(to, other);
        if (!before && !after) return;
        fewest_after += !before;
        most_after += after;
    }
    network.may_follow[from].insert(to);
    for (std::size_t left = fewest_after; left <= most_after; ++left) {
        network.arcs_leaving[left].push_back({static_cast<std::uint8_t>(from), static_cast<std::uint8_t>(to)});
    }
}

}  // namespace

Network::Network(const Instance& instance)
    : names(by_deadline(instance)),
      travel(instance.size()),
      windows(instance.size()),
      leave_by(instance.size()),
      farthest(instance.size()),
      may_precede(instance.size()),
      may_follow(instance.size()),
      arcs_leaving(instance.size() - 1) {
    const auto name = [&](std::size_t place) { return static_cast<std::size_t>(names[place]); };
    for (std::size_t from = 0; from < size(); ++from) {
        for (std::size_t to = 0; to < size(); ++to) {
            travel(from, to) = from == to ? 0 : instance.travel(name(from), name(to));
        }
    }

    const Square<Time> shortest = shortest_paths(travel, size());
    windows[depot] = {0, instance.windows[depot].due};
    for (std::size_t place = 1; place < size(); ++place) {
        const Window& given = instance.windows[name(place)];
        windows[place] = {std::max(given.ready, shortest(depot, place)), given.due};
    }

    for (std::size_t from = 0; from < size(); ++from) {
        for (std::size_t to = 1; to < size(); ++to) {
            leave_by(from, to) = windows[to].due - shortest(from, to);
            farthest[from] = std::max(farthest[from], shortest(from, to));
            if (windows[from].ready <= leave_by(from, to)) may_precede[to].insert(from);
        }
    }

    for (std::size_t from = 0; from < size(); ++from) {
        for (std::size_t to = 1; to < size(); ++to) {
            if (from != to) consider_arc(*this, shortest, from, to);
        }
    }
}

}  // namespace tsptw
