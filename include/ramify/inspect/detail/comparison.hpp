// Solves with and without each pruning. If a search that ran to its end misses a solution that exists, one of them is
// wrong, and the better path is followed to the state where it is lost.
#pragma once

#include <ramify/inspect/detail/docket.hpp>
#include <ramify/inspect/detail/trial.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class V>
class comparison {
    using plan = typename trial<V>::plan;
    using routes = std::vector<route>;

public:
    struct answer {
        std::optional<V> value{};
        route way{};
        bool complete = false;
        rule_set rules = 0;
        std::uint64_t work = 0;
        double span = 0;  // of the values so far
    };

    comparison(lab<V>& shared, docket<V>& book) : lab_(shared), book_(book) {}

    // Every solution that turns up is also held against the bound. `landmarks` gets a sample of the states reached.
    answer solve(const routes& roots, const plan& how, routes* landmarks = nullptr) {
        const typename lab<V>::scope scope(lab_);
        const std::uint64_t before = lab_.work;
        const trial<V> search(lab_, lab_.ends_of(roots), how);
        answer got{.complete = search.complete, .rules = how.rules, .work = lab_.work - before};
        for (const auto& node : search.nodes)
            got.span = std::max(got.span, distance_between(node.g, search.nodes[0].g));
        for (std::size_t i = 0; landmarks != nullptr && i < std::min(search.nodes.size(), most_landmarks); ++i) {
            const std::size_t late =
                std::max(lab_.random_below(search.nodes.size()), lab_.random_below(search.nodes.size()));
            route way = search.route_to(static_cast<std::uint32_t>(late), roots);
            if (way.steps.size() <= deepest_landmark) landmarks->push_back(std::move(way));
        }
        if (const auto edge = search.negative)
            book_.note_negative_edge(search.route_to(edge->node, roots), edge->ordinal);
        if (search.best == absent) return got;
        got.value = search.nodes[search.best].g;
        got.way = search.route_to(search.best, roots);
        check_bound(got.way, *got.value);
        return got;
    }

    // Looks for something better than `held` with fewer prunings, and returns whether that led to a finding.
    bool challenge(const routes& roots, const answer& held, std::uint64_t allowance) {
        const rule_set guesses = held.rules & lab_.heuristic;
        if (guesses != 0 && refutes(roots, held, solve(roots, {held.rules & ~guesses, allowance, held.value})))
            return true;
        const std::vector<plan> others = alternatives(held);
        return std::any_of(others.begin(), others.end(), [&](plan how) {
            how.allowance = std::min(allowance / others.size(), 300 * held.work + 20'000);
            return refutes(roots, held, solve(roots, how));
        });
    }

    // If `other`, which passes through one of `roots`, beats what a complete search held to be best, finds out why.
    bool refutes(const routes& roots, const answer& held, const answer& other) {
        if (!held.complete || !other.value || !lab_.clearly_better(*other.value, held.value)) return false;
        check_bound(other.way, *other.value);
        if (held.rules == book_.trusted) blame(roots, held, other);
        return held.rules != book_.trusted;
    }

private:
    static constexpr std::size_t most_landmarks = 64;
    static constexpr std::size_t deepest_landmark = 2000;  // beyond which playing the way there is most of the work

    // The exact prunings, less some.
    [[nodiscard]] std::vector<plan> alternatives(const answer& held) const {
        const rule_set exact = held.rules & ~lab_.heuristic;
        std::vector<rule_set> spared = book_.suspects(exact);
        if (lab_.facts.has_bound) spared.push_back(lab_.facts.bound());
        if (std::popcount(exact & lab_.facts.own_rules()) > 1) spared.push_back(lab_.facts.own_rules());
        std::vector<plan> all;
        for (const rule_set off : spared) all.push_back({exact & ~off, 0, held.value});

        // Merging nothing is often too much work. A key that leaves out the time does its harm between arrivals that
        // are far apart, so it shows if only those are kept.
        if ((exact & lab_.facts.merging()) == 0 || held.span == 0) return all;
        for (const double parts : {4, 16}) all.push_back({exact, 0, held.value, 0, held.span / parts});
        return all;
    }

    void check_bound(const route& way, const V& total) {
        const typename lab<V>::scope scope(lab_);
        const auto places = lab_.visit(way);
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (book_.refutes_bound(places[i], total)) return book_.convict_bound(places[i], way, i, total);
        }
    }

    [[nodiscard]] retrial judge(const answer& got, const V& wanted) const {
        if (!lab_.clearly_better(wanted, got.value)) return retrial::passes;
        return got.complete ? retrial::fails : retrial::undecided;
    }

    void blame(routes roots, answer held, const answer& better) {
        const V wanted = *better.value;
        const std::uint64_t allowance = 4 * std::max(held.work, better.work) + 100'000;
        const rule_set rules = held.rules;

        // The search fails from the roots and passes from the goal, so it changes somewhere between.
        for (std::size_t low = roots.front().steps.size(), high = better.way.steps.size(); low < high;) {
            const std::size_t middle = (low + high) / 2;
            routes from{better.way.first(middle)};
            answer got = solve(from, {rules, allowance});
            if (judge(got, wanted) == retrial::fails) {
                roots = std::move(from);
                held = std::move(got);
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (lab_.facts.has_bound) solve(roots, {rules & ~lab_.facts.bound(), allowance, held.value});
        const auto retry = [&](rule_set fewer) { return judge(solve(roots, {fewer, allowance}), wanted); };
        const rule_set guilty = book_.culprits(rules, retry);
        if (rules != book_.trusted) return;  // it was the bound, on another path

        const bool merged = (guilty & lab_.facts.merging()) != 0 && (guilty & lab_.facts.own_rules()) == 0;
        if (merged && convict_merge(roots, {rules, allowance}, better)) return;
        book_.convict(guilty, book_.loss(better.way, roots.front().steps.size(), held.value, wanted));
    }

    // Looks along the better path for a state that the search dropped for a rival that cannot do as well.
    bool convict_merge(const routes& roots, const plan& how, const answer& better) {
        const typename lab<V>::scope scope(lab_);
        const auto places = lab_.visit(better.way);
        trial<V> search(lab_, lab_.ends_of(roots), how);
        for (std::size_t i = places.size(); i-- > roots.front().steps.size();) {
            const std::uint32_t rival = search.rival_of(places[i]);
            if (rival == absent || lab_.print(search.nodes[rival]) == lab_.print(places[i])) continue;
            const route to_rival = search.route_to(rival, roots);
            const answer got = solve({to_rival}, how);
            if (judge(got, *better.value) != retrial::fails) continue;
            book_.convict(lab_.facts.merging(), book_.bad_merge(better.way, i, to_rival, got.value, *better.value));
            return true;
        }
        return false;
    }

    lab<V>& lab_;
    docket<V>& book_;
};

}  // namespace ramify::detail
