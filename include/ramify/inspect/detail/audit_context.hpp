// What all parts of an audit share: the model, the count of work, the limits and the random numbers. Effort is measured
// in work and not in time, so that the same call gives the same report.
#pragma once

#include <ramify/detail/model/replay.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/fingerprint.hpp>
#include <ramify/inspect/detail/audit_limits.hpp>
#include <ramify/inspect/detail/erased_model.hpp>
#include <ramify/inspect/detail/rounding.hpp>

namespace ramify::detail {

template <class V>
class audit_context {
public:
    erased_model<V>& model;
    const model_info& info = model.info;
    audit_limits& limits;
    pruning_set enabled = 0;    // the prunings that the options leave on
    pruning_set heuristic = 0;  // the prunings that are not exact, whether on or off
    std::uint64_t work = 0;     // generating one edge to a small state counts 1
    std::uint64_t comparisons = 0;

    audit_context(erased_model<V>& audited, audit_limits& shared, std::uint64_t seed)
        : model(audited), limits(shared), seed_(seed) {
        set_switches(model.info.prunings, limits.chosen());
        for (std::size_t i = 0; i < info.prunings.size(); ++i) {
            enabled |= pruning_set{info.prunings[i].on} << i;
            heuristic |= pruning_set{!info.prunings[i].exact} << i;
        }
        enabled &= info.rules() | info.bound() | info.merging();
    }

    // The value of `work` at which a job that starts now must stop. Memory grows with work, so its limit applies too.
    [[nodiscard]] std::uint64_t work_end(std::uint64_t max_work) const {
        constexpr std::uint64_t bytes_per_work = 256;
        return work + std::min<std::uint64_t>({max_work, limits.chosen().memory_limit / bytes_per_work, 1U << 30});
    }
    bool must_stop(std::uint64_t end) { return limits.reached(work) || work >= end; }

    // A comparison is much cheaper than an edge, so it counts a sixteenth.
    void count_comparison() { work += ++comparisons % 16 == 0; }

    std::uint64_t random() { return mix(mix(seed_, ++random_calls_), 0); }
    std::size_t random_below(std::size_t count) { return static_cast<std::size_t>(random() % count); }

    // Better, as a driver would decide it.
    [[nodiscard]] bool improves(const V& a, const V& b) const {
        return info.maximising ? objective<V, maximise>::improves(a, b) : objective<V, minimise>::improves(a, b);
    }

    // Better by more than rounding could explain, which a finding requires. Any value is better than none.
    [[nodiscard]] bool clearly_better(const V& a, const std::optional<V>& b) const {
        const double rounding = cancellation_error<V>(largest_edge_);
        return !b || (info.maximising ? clearly_less(*b, a, rounding) : clearly_less(a, *b, rounding));
    }

    // Empty on integer overflow. An audit goes further than a search would, so it stops there instead of throwing.
    static std::optional<V> try_sum(const V& a, const V& b) {
        if constexpr (std::integral<V>) {
            V total;
            return add_overflows(a, b, total) ? std::nullopt : std::optional<V>(total);
        } else {
            return checked_sum(a, b);
        }
    }

    // A bound for minimising that holds even if bound() is too high: zero, or less if bound() expects negative edges.
    [[nodiscard]] V trivial_bound(state_id s) const {
        return info.valued ? std::min(model.bound(s).value_or(V{}), V{}) : V{};
    }

    // Expands a state and counts the work. The result is valid until the next call. It has no children if a sum
    // overflows, or if an edge is negative where none may be: searching past that would blame the wrong pruning.
    const erased_expansion<V>& expand(const reached_state<V>& from, pruning_set prunings) {
        model.expand(from, prunings, expansion_);
        limits.count_expansion();
        work += (1 + expansion_.edges) * (1 + info.state_bytes / 128);
        for (const auto& child : expansion_.children) {
            largest_edge_ = std::max(largest_edge_, magnitude(child.edge));
            expansion_.complete = expansion_.complete && try_sum(from.g, child.edge);
        }
        if (expansion_.negative_edge != absent) expansion_.complete = false;
        if (!expansion_.complete) expansion_.children.clear();
        return expansion_;
    }

    // As the model's state_hash() and identical(), but if edges depend on the value so far, that must be equal too.
    [[nodiscard]] std::uint64_t state_hash(const reached_state<V>& s) const {
        return model.reads_so_far ? fingerprint{model.state_hash(s.state)}.add(s.g).hash : model.state_hash(s.state);
    }
    [[nodiscard]] bool identical(const reached_state<V>& a, const reached_state<V>& b) const {
        return !(model.reads_so_far && (a.g < b.g || b.g < a.g)) && model.identical(a.state, b.state);
    }

    // Whether a search with these prunings drops `b` for `a`, given that their keys are equal and b's g is no better.
    [[nodiscard]] bool replaces(state_id a, state_id b, pruning_set prunings) const {
        return model.dominates(a, b) && ((prunings & info.dominance()) != 0 || model.dominates(b, a));
    }

    // Stores and returns every state of a path. They have no history, so a search may start from any of them.
    std::vector<reached_state<V>> replay(const ordinal_path& path) {
        std::vector<reached_state<V>> states{{model.store_start(path.start), V{}}};
        for (const auto [ordinal, prunings] : path.steps) {
            const auto& children = expand(states.back(), prunings & info.rewrites).children;
            if (ordinal >= children.size()) fail(impure);
            const auto& next = children[ordinal];
            states.push_back({model.store(next.state), saturated_sum(states.back().g, next.edge)});
        }
        return states;
    }

    std::vector<reached_state<V>> last_states(const ordinal_paths& paths) {
        std::vector<reached_state<V>> states;
        for (const ordinal_path& path : paths) states.push_back(replay(path).back());
        return states;
    }

    [[nodiscard]] ordinal_paths starts() const {
        ordinal_paths paths;
        for (std::uint32_t i = 0; i < info.starts; ++i) paths.push_back({i});
        return paths;
    }

private:
    std::uint64_t seed_;
    std::uint64_t random_calls_ = 0;

    double largest_edge_ = 0;
    erased_expansion<V> expansion_;
};

}  // namespace ramify::detail
