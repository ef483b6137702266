// A piece of the state space, laid out breadth first with only the very same states merged, and two answers for each
// state: the best finish that was found, and a limit that none can beat. They are equal unless the piece is cut off.
// A finding always sets a finish that was found against a limit, so cutting a piece off cannot cause one.
#pragma once

#include <ramify/detail/storage/containers.hpp>
#include <ramify/inspect/detail/lab.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

using first_by_hash = hash_map<std::uint64_t, std::uint32_t>;

// An edge out of a node.
struct way_out {
    std::uint32_t node, ordinal;
};

template <class V>
class atlas {
    using place = typename lab<V>::place;

public:
    struct node : place {
        std::uint32_t via;   // the last arc of the best way here
        std::uint32_t seed;  // which it is, if no arc leads here better
        bool open = true;    // not expanded
    };
    struct arc {
        std::uint32_t from, to, ordinal;
        V edge;
    };
    struct label {
        std::optional<V> value{};  // empty: no finish
        std::uint32_t moves = 0;
        std::uint32_t via = absent;
        bool unknown = false;  // for a limit: anything may be possible
    };

    std::vector<node> nodes;
    std::vector<arc> arcs;             // in the order of `from`
    std::vector<std::uint32_t> roots;  // the node of each seed
    std::vector<label> found;
    std::vector<label> limit;
    bool closed = true;  // nothing was cut off
    bool improving_cycle = false;
    std::optional<way_out> negative;  // the first such edge that no bound() allows for

    atlas(lab<V>& shared, const std::vector<place>& seeds, rule_set rules, std::uint64_t allowance)
        : lab_(shared), scope_(shared), rules_(rules) {
        const bool knew = lab_.model.reads_so_far;
        lay_out(seeds, allowance);
        if (knew != lab_.model.reads_so_far) lay_out(seeds, allowance);
        found.resize(nodes.size());
        limit.assign(nodes.size(), {.unknown = true});
        if (lab_.facts.has_goal) find_finishes();
    }

    // Makes each node's value and way the best in the piece, rather than the first.
    void find_best_arrivals() {
        std::vector<label> best(nodes.size());
        for (const std::uint32_t root : roots) best[root].value = nodes[root].g;
        if (!relax(best, true)) return;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (!best[i].value) continue;
            nodes[i].g = *best[i].value;
            nodes[i].via = best[i].via;
        }
    }

    [[nodiscard]] route route_to(std::uint32_t at, const std::vector<route>& seeds) const {
        std::vector<route::step> back;
        for (; nodes[at].via != absent; at = arcs[nodes[at].via].from) back.push_back(step_of(nodes[at].via));
        route way = seeds[nodes[at].seed];
        way.steps.insert(way.steps.end(), back.rbegin(), back.rend());
        return way;
    }

    // `way` leads to `at`, and is continued by the best finish from there.
    [[nodiscard]] route finished(route way, std::uint32_t at) const {
        for (; found[at].via != absent; at = arcs[found[at].via].to) way.steps.push_back(step_of(found[at].via));
        return way;
    }

private:
    [[nodiscard]] route::step step_of(std::uint32_t via) const { return {arcs[via].ordinal, rules_}; }

    void lay_out(const std::vector<place>& seeds, std::uint64_t allowance) {
        const std::uint64_t end = lab_.deadline(allowance);
        nodes.clear();
        arcs.clear();
        roots.clear();
        negative.reset();
        first_by_hash seen;
        for (std::uint32_t i = 0; i < seeds.size(); ++i) roots.push_back(add({seeds[i], absent, i}, seen));
        typename lab<V>::expansion out;
        for (std::uint32_t at = 0; at < nodes.size() && !lab_.past(end); ++at) {
            lab_.expand(nodes[at], rules_, out);
            nodes[at].open = !out.whole;
            if (out.negative != absent && !negative) negative = {at, out.negative};
            for (const auto& each : out.children) {
                const place next{each.state, saturated_sum(nodes[at].g, each.edge)};
                const std::uint32_t to = add({next, static_cast<std::uint32_t>(arcs.size()), absent}, seen);
                arcs.push_back({at, to, each.ordinal, each.edge});
            }
        }
        closed = std::none_of(nodes.begin(), nodes.end(), [](const node& each) { return each.open; });
    }

    std::uint32_t add(node fresh, first_by_hash& seen) {
        const auto id = static_cast<std::uint32_t>(nodes.size());
        const std::uint32_t first = seen.try_emplace(lab_.print(fresh), id).first->second;
        if (first != id && lab_.same(nodes[first], fresh)) return first;
        if (fresh.via != absent) fresh.state = lab_.model.keep(fresh.state);
        nodes.push_back(fresh);
        return id;
    }

    void find_finishes() {
        std::vector<label> best(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (lab_.model.goal(nodes[i].state)) best[i].value = V{};
        }
        std::vector<label> hoped = best;
        if (!relax(best, false)) {
            improving_cycle = went_round_ && sums_exactly<V>;
            closed = false;
            return;
        }
        found = std::move(best);
        if (closed) {
            limit = found;
            return;
        }
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (!nodes[i].open) continue;
            hoped[i] = lab_.facts.maximising ? label{.unknown = true} : label{lab_.floor(nodes[i].state)};
        }
        if (relax(hoped, false)) limit = std::move(hoped);
    }

    // Bellman-Ford with a queue, since there may be cycles and edges of either sign. False if it does not settle.
    bool relax(std::vector<label>& labels, bool forward) {
        std::vector<std::uint32_t> first(nodes.size(), absent);
        std::vector<std::uint32_t> next(arcs.size());
        for (auto i = static_cast<std::uint32_t>(arcs.size()); i-- > 0;)
            next[i] = std::exchange(first[forward ? arcs[i].from : arcs[i].to], i);

        std::vector<std::uint32_t> queue;
        std::vector<char> queued(nodes.size());
        const auto enqueue = [&](std::uint32_t at) {
            if (std::exchange(queued[at], 1) == 0) queue.push_back(at);
        };
        for (std::uint32_t at = 0; at < nodes.size(); ++at) {
            if (labels[at].value || labels[at].unknown) enqueue(at);
        }
        for (std::size_t head = 0; head < queue.size(); ++head) {
            const std::uint32_t at = queue[head];
            queued[at] = 0;
            went_round_ = labels[at].moves > nodes.size();
            if (went_round_ || head > 32 * nodes.size() + 100'000) return false;
            for (std::uint32_t i = first[at]; i != absent; i = next[i]) {
                const std::uint32_t other = forward ? arcs[i].to : arcs[i].from;
                if (extend(labels[at], i, labels[other])) enqueue(other);
            }
        }
        return true;
    }

    bool extend(const label& from, std::uint32_t via, label& to) {
        lab_.count_comparison();
        if (to.unknown) return false;
        if (from.unknown) return to.unknown = true;
        const std::optional<V> value = lab_.sum(*from.value, arcs[via].edge);
        if (!value) return false;
        if (to.value && !lab_.improves(*value, *to.value)) {
            if (!sums_exactly<V> || lab_.improves(*to.value, *value) || from.moves + 1 >= to.moves) return false;
        }
        to = {value, from.moves + 1, via};
        return true;
    }

    lab<V>& lab_;
    typename lab<V>::scope scope_;
    rule_set rules_;
    bool went_round_ = false;
};

}  // namespace ramify::detail
