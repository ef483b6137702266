// Finds the pairs of moves that need never be played one after the other.
//
// A pair is redundant if, wherever it can be played, its end is also reached for no more by no move, by one move, or by
// the same two in the other order. Of two orders, the one that ends in the move with the greater number is kept. So the
// pairs can all be skipped together, even when equal states are merged.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <ramify/inspect/detail/suggest/state_sample.hpp>
#include <ramify/inspect/suggestions.hpp>

namespace ramify::detail {

template <class V>
class pair_search {
    using arc = typename state_sample<V>::arc;

public:
    struct record {
        std::uint64_t states = 0;  // at which it can be played
        pair_kind kind = pair_kind::undo;
        bool refuted = false;
    };

    std::map<std::pair<std::uint32_t, std::uint32_t>, record> redundant;  // by the numbers of the two moves
    std::uint64_t played = 0;                                             // pairs, redundant or not
    bool exhaustive;

    pair_search(audit_context<V>& context, state_sample<V>& sample, std::uint64_t work)
        : exhaustive(sample.complete), context_(context), sample_(sample) {
        const bool solved = exhaustive || expand_along_solutions(work / 4);
        const std::uint32_t known = sample.size();
        for (const std::uint64_t end = context.work_end(work / 8); !exhaustive && !context.must_stop(end);)
            expand_two_deep(static_cast<std::uint32_t>(context.random_below(known)));
        // From the deepest states on, which vary most.
        for (std::uint32_t at = sample.size(); at-- > 0;) {
            if (played > 16 * work || context.limits.reached(context.work)) {
                exhaustive = false;
                break;
            }
            check(at);
        }
        // Moves that can be blocked may commute everywhere but in one narrow place, which a solution would pass.
        for (const auto& [both, each] : records_) {
            const std::pair moves{static_cast<std::uint32_t>(both >> 32), static_cast<std::uint32_t>(both)};
            const bool doubtful = each.kind == pair_kind::commute && !solved && each.states < checked_;
            if (!each.refuted && !doubtful && each.states >= (exhaustive ? 1 : enough_states)) redundant[moves] = each;
        }
    }

private:
    static constexpr std::uint64_t enough_states = 30;

    // Returns whether there are any, and the work was enough.
    bool expand_along_solutions(std::uint64_t max_work) {
        const std::uint64_t end = context_.work_end(max_work);
        for (const std::uint32_t at : sample_.on_solutions) {
            if (context_.must_stop(end)) return false;
            expand_two_deep(at);
        }
        return !sample_.on_solutions.empty();
    }

    void expand_two_deep(std::uint32_t at) {
        ++context_.work;
        sample_.expand(at);
        for (std::size_t i = 0; i < sample_.arcs_from(at).size(); ++i) sample_.expand(sample_.arcs_from(at)[i].to);
    }

    void check(std::uint32_t at) {
        const auto firsts = sample_.arcs_from(at);
        if (std::ranges::any_of(firsts, [&](const arc& out) { return sample_.nodes[out.to].on_frontier; })) return;
        ++checked_;
        for (const arc& first : firsts) {
            for (const arc& second : sample_.arcs_from(first.to)) {
                record& known = records_[std::uint64_t{sample_.move_of(first)} << 32 | sample_.move_of(second)];
                ++played;
                if (known.refuted) continue;
                const std::optional<pair_kind> kind = why_redundant(first, second);
                known = {known.states + 1, std::max(known.kind, kind.value_or(known.kind)), !kind};
            }
        }
    }

    [[nodiscard]] std::optional<pair_kind> why_redundant(const arc& first, const arc& second) const {
        const V total = saturated_sum(first.edge, second.edge);
        const auto matches = [&](std::uint32_t end, const V& value) {
            return end == second.to && !context_.improves(total, value);
        };
        if (matches(first.from, V{})) return pair_kind::undo;
        const auto others = sample_.arcs_from(first.from);
        if (std::ranges::any_of(others, [&](const arc& out) { return matches(out.to, out.edge); }))
            return pair_kind::one_move;
        if (sample_.move_of(first) <= sample_.move_of(second)) return std::nullopt;
        for (const arc& other : others) {
            if (sample_.move_of(other) != sample_.move_of(second)) continue;
            for (const arc& last : sample_.arcs_from(other.to)) {
                if (sample_.move_of(last) == sample_.move_of(first) &&
                    matches(last.to, saturated_sum(other.edge, last.edge)))
                    return pair_kind::commute;
            }
        }
        return std::nullopt;
    }

    audit_context<V>& context_;
    state_sample<V>& sample_;
    hash_map<std::uint64_t, record> records_;
    std::uint64_t checked_ = 0;  // states
};

}  // namespace ramify::detail
