#include "tsptw/walk_bound.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tsptw {
namespace {

/// Loose windows leave many arcs, and then the ascent gets fewer rounds, so that the search still starts promptly.
int rounds_for(const Network& network) {
    constexpr std::size_t most_rounds = 60;
    constexpr std::size_t most_work = 100'000'000;
    std::size_t arcs = 1;
    for (const auto& some : network.arcs_leaving) arcs += some.size();
    return static_cast<int>(std::min(most_rounds, most_work / arcs));
}

}  // namespace

/// Subgradient ascent: the penalty rises where the walk stops more than once, and falls where it does not stop.
WalkBound::WalkBound(const Network& network) : penalties_(network.size()), walks_(network.size()) {
    const std::size_t customers = network.size() - 1;
    const auto whole_tour = [&] {
        return walks_(customers, depot).best.cost - std::reduce(penalties_.begin(), penalties_.end());
    };
    tabulate(network);
    Time best = whole_tour();
    if (best == no_walk) return;

    constexpr double momentum = 0.7;
    const int rounds = rounds_for(network);
    const double decay = std::pow(0.01, 1.0 / rounds);
    double step = 2 * static_cast<double>(best) / static_cast<double>(customers);
    std::vector<double> excess(network.size());
    std::vector<Time> best_penalties = penalties_;
    for (int round = 0; round < rounds; ++round, step *= decay) {
        const std::vector<int> visits = count_visits();
        for (std::size_t customer = 1; customer <= customers; ++customer) {
            excess[customer] = std::lerp(visits[customer] - 1.0, excess[customer], momentum);
            const Time penalty = penalties_[customer] + std::llround(step * excess[customer]);
            penalties_[customer] = std::clamp(penalty, -max_penalty, max_penalty);
        }
        tabulate(network);
        if (whole_tour() <= best) continue;
        best = whole_tour();
        best_penalties = penalties_;
    }
    penalties_ = best_penalties;
    tabulate(network);
}

void WalkBound::tabulate(const Network& network) {
    const std::size_t size = network.size();
    walks_ = Square<Walks>(size);
    for (std::size_t last = 1; last < size; ++last) {
        const Walk home{scale * network.travel(last, depot), depot};
        walks_(0, last) = {home, home};
    }
    for (std::size_t left = 0; left + 1 < size; ++left) {
        for (const auto [from, to] : network.arcs_leaving[left]) {
            const Time onward = walks_(left, to).after(from).cost;
            if (onward == no_walk) continue;
            const Walk walk{scale * network.travel(from, to) + penalties_[to] + onward, to};
            Walks& known = walks_(left + 1, from);
            if (walk.cost >= known.second.cost) continue;
            known = walk.cost < known.best.cost ? Walks{walk, known.best} : Walks{known.best, walk};
        }
    }
}

/// How often the cheapest walk from the depot stops at each place.
std::vector<int> WalkBound::count_visits() const {
    std::vector<int> visits(penalties_.size());
    std::size_t previous = depot;
    std::size_t place = depot;
    for (std::size_t left = visits.size() - 1; left > 0; --left) {
        previous = std::exchange(place, walks_(left, place).after(previous).next);
        ++visits[place];
    }
    return visits;
}

}  // namespace tsptw
