// What the parts of an inspection share: the subject, the count of work, the user's limits, and chance.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/objective.hpp>
#include <ramify/detail/reflect/fingerprint.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/inspect/detail/rounding.hpp>
#include <ramify/inspect/detail/subject.hpp>
#include <ramify/options.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace ramify::detail {

template <class V>
class lab {
public:
    using expansion = typename subject<V>::expansion;

    // A kept state and the value of the way to it.
    struct place {
        state_id state;
        V g;
    };

    // Lets go of the states that are kept during its life.
    class scope {
    public:
        explicit scope(lab& owner) : model_(owner.model), kept_(model_.kept()) {}
        scope(const scope&) = delete;
        scope& operator=(const scope&) = delete;
        ~scope() { model_.keep_only(kept_); }

    private:
        subject<V>& model_;
        std::size_t kept_;
    };

    subject<V>& model;
    const subject_facts& facts = model.facts;
    rule_set chosen = 0;     // the prunings that the options leave on
    rule_set heuristic = 0;  // all those that claim nothing
    std::uint64_t work = 0;  // an edge to a small state is 1

    lab(subject<V>& inspected, const options& limits, std::uint64_t seed)
        : model(inspected), limits_(limits), luck_(seed) {
        set_switches(model.facts.prunings, limits);
        for (std::size_t i = 0; i < facts.prunings.size(); ++i) {
            chosen |= rule_set{facts.prunings[i].on} << i;
            heuristic |= rule_set{!facts.prunings[i].exact} << i;
        }
        chosen &= facts.own_rules() | facts.bound() | facts.merging();
        budget_.begin(limits);
    }

    // ---- Limits ----

    // The count of work at which a job with this allowance must end.
    [[nodiscard]] std::uint64_t deadline(std::uint64_t allowance) const {
        constexpr std::uint64_t bytes_for_work = 256;
        return work + std::min<std::uint64_t>({allowance, limits_.memory_limit / bytes_for_work, 1U << 30});
    }

    bool past(std::uint64_t end) {
        if (!budget_.reason() && budget_.due() && !budget_.reason()) {
            if (budget_.report_due()) limits_.progress({budget_.expanded, work, 0, budget_.seconds()});
            budget_.resume();
        }
        return work >= end || budget_.reason();
    }

    [[nodiscard]] stopped why_stopped() const { return budget_.reason().value_or(stopped::finished); }

    // For a step that is much cheaper than an edge.
    void count_comparison() { work += ++comparisons_ % 16 == 0; }

    std::uint64_t random() { return mix(mix(luck_, ++draws_), 0); }
    std::size_t random_below(std::size_t count) { return static_cast<std::size_t>(random() % count); }

    // ---- Values ----

    [[nodiscard]] bool improves(const V& a, const V& b) const {
        return facts.maximising ? objective<V, maximise>::improves(a, b) : objective<V, minimise>::improves(a, b);
    }

    [[nodiscard]] bool clearly_better(const V& a, const V& b) const {
        const double rounding = cancellation<V>(largest_);
        return facts.maximising ? clearly_less(b, a, rounding) : clearly_less(a, b, rounding);
    }

    // Having no finish at all is worst.
    [[nodiscard]] bool clearly_better(const V& a, const std::optional<V>& b) const {
        return !b || clearly_better(a, *b);
    }

    // An inspection wanders further than a search would, so an overflow is a place to stop and no error.
    static std::optional<V> sum(const V& a, const V& b) {
        if constexpr (std::integral<V>) {
            V total;
            return __builtin_add_overflow(a, b, &total) ? std::nullopt : std::optional<V>(total);
        } else {
            return checked_sum(a, b);
        }
    }

    // What no finish beats, trusting bound() only to warn of negative edges. There is no such thing when maximising.
    [[nodiscard]] V floor(state_id s) const { return facts.valued ? std::min(model.bound(s).value_or(V{}), V{}) : V{}; }

    // ---- States ----

    void expand(const place& at, rule_set rules, expansion& out) {
        model.expand(at.state, at.g, rules, out);
        ++budget_.expanded;
        work += (1 + out.edges) * (1 + facts.state_bytes / 128);
        for (const auto& each : out.children) {
            largest_ = std::max(largest_, magnitude(each.edge));
            out.whole = out.whole && sum(at.g, each.edge);
        }
        if (out.negative != absent) out.whole = false;  // a search beyond it would blame the wrong pruning
        if (!out.whole) out.children.clear();
    }

    // Where edges depend on the value so far, it is part of what a state is.
    [[nodiscard]] std::uint64_t print(const place& at) const {
        return model.reads_so_far ? fingerprint{model.print(at.state)}.add(at.g).hash : model.print(at.state);
    }

    // For places with equal prints.
    [[nodiscard]] bool same(const place& a, const place& b) const {
        return !(model.reads_so_far && (a.g < b.g || b.g < a.g)) && model.same_state(a.state, b.state);
    }

    // Whether a search under `rules` lets `a` stand in for `b`, which has the same key and is reached no better.
    [[nodiscard]] bool stands_in(state_id a, state_id b, rule_set rules) const {
        return model.dominates(a, b) && ((rules & facts.dominance()) != 0 || model.dominates(b, a));
    }

    // Every state of a route, each as if it were a start.
    std::vector<place> visit(const route& way) {
        std::vector<place> places{{model.start(way.start), V{}}};
        for (const route::step& step : way.steps) {
            expand(places.back(), step.rules & facts.rewrites, scratch_);
            if (step.ordinal >= scratch_.children.size()) fail(impure);
            const auto& next = scratch_.children[step.ordinal];
            places.push_back({model.keep(next.state), saturated_sum(places.back().g, next.edge)});
        }
        return places;
    }

    std::vector<place> ends_of(const std::vector<route>& ways) {
        std::vector<place> ends;
        for (const route& way : ways) ends.push_back(visit(way).back());
        return ends;
    }

    [[nodiscard]] std::vector<route> starts() const {
        std::vector<route> all;
        for (std::uint32_t i = 0; i < facts.starts; ++i) all.push_back({i});
        return all;
    }

private:
    const options& limits_;
    budget budget_;
    std::uint64_t luck_;
    std::uint64_t draws_ = 0;
    std::uint64_t comparisons_ = 0;
    double largest_ = 0;  // edge
    expansion scratch_;
};

}  // namespace ramify::detail
