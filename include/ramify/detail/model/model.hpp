// Whatever form a problem was written in, this is the one that the engines see. No other code calls a hook.
#pragma once

#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/model/emitter.hpp>
#include <ramify/detail/model/hooks.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/model/optional.hpp>
#include <ramify/detail/model/rank_check.hpp>
#include <ramify/detail/model/resource.hpp>
#include <ramify/detail/model/target_set.hpp>
#include <ramify/detail/model/traits.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/key.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class Problem>
class model : public traits<Problem> {
    using facts = traits<Problem>;
    static constexpr history memory = facts::rule_facts::memory;

public:
    using typename facts::given_state;
    using typename facts::move;
    using typename facts::user_state;
    using typename facts::value;
    using state = std::conditional_t<memory == history::none, user_state, with_history<user_state, move, memory>>;
    using stored_key = owned_t<typename facts::key_type>;
    using typename facts::guide;
    using typename facts::score_type;
    using resource_type = returned_t<Problem, resource_hook, nothing<>>;
    using order = objective<value, facts::sense>;
    using best_value = best_of<value, facts::sense>;

    // Only an optional or a floating bound can mark a dead end.
    static constexpr bool has_dead_ends =
        facts::has_bound && (std::floating_point<value> || is_optional<returned_t<Problem, bound_hook>> ||
                             is_optional<returned_t<Problem, bound_after_hook, void, const move&>>);

    // A state that a few registers hold, so that copying it costs less than referring to it.
    static constexpr bool small_state =
        std::is_trivially_copyable_v<state> && std::is_trivially_copyable_v<value> && sizeof(state) <= 32;

    // A state whose hooks are likely to be short, so that a loop is best compiled with all of them inside it.
    static constexpr bool light_state =
        std::is_trivially_copyable_v<state> && sizeof(state) <= 64 && !facts::costly_bound;

    // A parent that is being expanded. A copy cannot be changed by storing its children, so it can stay in registers.
    using parent_state = std::conditional_t<small_state, const state, const state&>;

    // Whether a search holds memory that the memory budget does not see.
    static constexpr bool owns_memory = !std::is_trivially_destructible_v<std::tuple<state, stored_key, move, value>>;

    // A sharded search holds only the states that it owns(). Its links may lead into other shards, so its stores must
    // neither follow them nor renumber their nodes.
    static constexpr bool sharded = false;
    static bool owns(const state& /*s*/) { return true; }

    // What may still come from a state.
    struct evaluation {
        value h{};  // its bound(), or zero without one
        value f{};  // the value so far plus h
        [[no_unique_address]] std::conditional_t<has_dead_ends, bool, always_false> dead{};
    };

    struct undo_token {
        typename checks<Problem>::undo_token token;
        [[no_unique_address]] only_if<memory != history::none, maybe<move>> last;
    };

    explicit model(Problem problem) : hooks_(std::move(problem)) {
        if constexpr (facts::has_targets) {
            for (const user_state& given : targets()) {
                state target = begin_at(given);
                if (facts::compared_by_user && !alike(target, target)) fail(unequal_to_itself);
                targets_.states.push_back(std::move(target));
            }
            targets_.index([&](const state& target) { return hash(target); });
        }
    }

    // ---- The problem ----

    [[nodiscard]] const Problem& problem() const { return hooks_.problem(); }
    [[nodiscard]] const hooks<Problem>& caller() const { return hooks_; }
    [[nodiscard]] const auto& targets() const { return problem().extras_.template get<targets_tag>(); }
    [[nodiscard]] bool has_few_targets() const { return targets_.few(); }
    [[nodiscard]] const auto* incumbent() const { return problem().incumbent_.get(); }
    [[nodiscard]] const std::optional<value>& cutoff() const { return problem().cutoff_; }
    [[nodiscard]] std::uint32_t start_count() const {
        return static_cast<std::uint32_t>(problem().all_starts().size());
    }
    [[nodiscard]] const user_state& start_state() const { return problem().start_; }
    [[nodiscard]] state start(std::uint32_t index) const { return begin_at(problem().all_starts()[index]); }

    [[nodiscard]] typename facts::rule_list rules() const {
        if constexpr (facts::template has<prunings_hook>) {
            return hooks_.template call<prunings_hook>(problem().start_);
        } else {
            return {};
        }
    }

    // ---- The user's state and the drivers' ----

    static state begin_at(user_state s) {
        if constexpr (memory == history::none) {
            return s;
        } else {
            return {std::move(s)};
        }
    }

    // One that cannot be copied is only referred to.
    template <class Self>
        requires(facts::move_only && std::same_as<const Self, const given_state>)
    static state begin_at(Self& s) {
        return begin_at(user_state::around(s));
    }

    template <class Self>
    static auto& view(Self& s) {
        if constexpr (memory == history::none) {
            return s;
        } else {
            return s.now;
        }
    }

    template <class Make>
    RAMIFY_INLINE static decltype(auto) child([[maybe_unused]] const state& parent, [[maybe_unused]] const move& how,
                                              Make make) {
        if constexpr (memory == history::none) {
            return make();
        } else {
            return state{make(), how, parent.now};
        }
    }

    // ---- Edges, with no rule applied ----

    // Calls take(move, edge, make) for each edge; make() returns the next user_state.
    template <class Wants, class Take>
    RAMIFY_INLINE void edges(const state& s, const value& g, Wants wants, Take take) const {
        if constexpr (facts::template has<successors_hook>) {
            emit_to<successors_hook>(s, state_emitter<facts, Wants, Take>(g, wants, take));
        } else {
            moves(s, g, wants, take);
        }
    }

    // The same, from moves(emit) even if there are successors too.
    template <class Wants, class Take>
    RAMIFY_INLINE void moves(const state& s, const value& g, Wants wants, Take take) const {
        const auto make = [&](const move& how) {
            user_state next = view(s);
            hooks_.template call<apply_hook>(next, how);
            return next;
        };
        emit_to<moves_hook>(s, move_emitter<facts, Wants, Take, decltype(make)>(g, wants, take, make));
    }

    // The same backwards: make() returns the state from which the move leads here.
    template <class Take>
    void edges_into(const state& s, Take take) const {
        const auto all = [](const move& /*unused*/) { return true; };
        emit_to<predecessors_hook>(s, state_emitter<facts, decltype(all), Take>(value{}, all, take));
    }

    static value add(const value& g, [[maybe_unused]] const value& edge) {
        if constexpr (!facts::valued) {
            return g + 1;
        } else {
            if constexpr (!facts::maximising && !facts::has_bound) {
                if (edge < value{}) fail("an edge is negative, which needs a bound() that allows for it");
            }
            return checked_sum(g, edge);
        }
    }

    undo_token apply(state& s, const move& how) const {
        decltype(undo_token::last) last;
        if constexpr (memory != history::none) last = std::exchange(s.last, how);
        if constexpr (std::is_void_v<typename checks<Problem>::applied>) {
            hooks_.template call<apply_hook>(view(s), how);
            return {how, last};
        } else {
            return {hooks_.template call<apply_hook>(view(s), how), last};
        }
    }

    void undo(state& s, undo_token&& done) const {
        hooks_.template call<undo_hook>(view(s), std::move(done.token));
        if constexpr (memory != history::none) s.last = done.last;
    }

    // ---- Merging ----

    [[nodiscard]] decltype(auto) key(const state& s) const {
        if constexpr (facts::template has<key_hook>) {
            return ask<key_hook>(s);
        } else {
            return view(s);
        }
    }
    [[nodiscard]] std::uint64_t hash(const state& s) const { return hash_of(key(s)); }
    [[nodiscard]] bool alike(const state& a, const state& b) const { return same_key(key(a), key(b)); }

    [[nodiscard]] resource_type resource(const state& s) const {
        resource_type amount = ask<resource_hook>(s);
        if constexpr (std::floating_point<resource_type>) {
            if (is_nan(amount)) fail("a resource is NaN");
        }
        return amount;
    }

    // For states with equal keys.
    [[nodiscard]] bool dominates([[maybe_unused]] const state& a, [[maybe_unused]] const state& b) const {
        if constexpr (facts::template has<resource_hook>) {
            return no_less(resource(a), resource(b));
        } else if constexpr (facts::has_dominance) {
            return static_cast<bool>(ask<dominates_hook>(a, view(b)));
        } else {
            return true;
        }
    }

    [[nodiscard]] std::size_t ranks() const {
        return nearest<std::size_t>(hooks_.template call<ranks_hook>(problem().start_));
    }
    // Call before a table by rank is used, on one thread.
    void watch_ranks() const { rank_check_.start(ranks()); }
    void watch_fewer_ranks() const { rank_check_.relax(); }

    // Unchecked: see checked_rank.
    [[nodiscard]] std::size_t rank(const state& s) const { return static_cast<std::size_t>(ask<rank_hook>(s)); }

    // Whether so many ranks have been watched that the very fastest loop may watch none.
    [[nodiscard]] bool trusts_ranks() const { return rank_check_.has_seen_enough(); }

    template <bool Watched = true>
    [[nodiscard]] std::size_t checked_rank(const state& s, std::size_t count) const {
        const std::size_t index = rank(s);
        if (index >= count) fail("rank() must be below ranks()");
        if (Watched && rank_check_.watches(index)) [[unlikely]] {
            check_rank(s, index);
        }
        return index;
    }

    [[nodiscard]] state unrank(std::size_t index) const {
        state s = begin_at(hooks_.template call<unrank_hook>(problem().start_, index));
        if (rank(s) != index) fail("unrank(r) must give a state whose rank() is r");
        return s;
    }

    // ---- Guidance ----

    [[nodiscard]] bool goal([[maybe_unused]] const state& s) const {
        if constexpr (facts::has_targets) {
            const auto reached = [&](const state& target) { return alike(s, target) && dominates(s, target); };
            if (targets_.few()) return std::ranges::any_of(targets_.states, reached);
            return targets_.any(hash(s), reached);
        } else if constexpr (facts::has_goal) {
            return static_cast<bool>(ask<goal_hook>(s));
        } else {
            return false;
        }
    }

    [[nodiscard]] RAMIFY_INLINE evaluation evaluate([[maybe_unused]] const state& s, const value& g) const {
        if constexpr (facts::has_bound) {
            return evaluation_of(g, ask<bound_hook>(s));
        } else {
            return {value{}, g};
        }
    }

    // What evaluate() would say of the child that a move leads to, which is reached with the value `g`.
    [[nodiscard]] RAMIFY_INLINE evaluation evaluate_after(const state& s, const move& how, const value& g) const {
        return evaluation_of(g, ask<bound_after_hook>(s, how));
    }

    [[nodiscard]] value estimate([[maybe_unused]] const state& s, [[maybe_unused]] const evaluation& ahead) const {
        if constexpr (facts::has_estimate) {
            return order::rounded(ask<estimate_hook>(s));
        } else {
            return ahead.h;
        }
    }

    // The value so far plus the estimate, with any fraction.
    [[nodiscard]] guide estimated_total(const state& s, const value& g, [[maybe_unused]] const evaluation& ahead,
                                        double weight = 1) const {
        if constexpr (facts::has_fractions) {
            // It is rounded to half of the estimate's digits, so that totals which are equal on paper tie.
            constexpr double scale =
                1 << std::min(std::numeric_limits<returned_t<Problem, estimate_hook>>::digits / 2, 26);
            const double total =
                saturated_sum(static_cast<double>(g), weight * static_cast<double>(ask<estimate_hook>(s)));
            return std::floor(total * scale + 0.5) / scale;
        } else {
            return saturated_sum(g, scaled(estimate(s, ahead), weight));
        }
    }

    [[nodiscard]] bool terminal([[maybe_unused]] const state& s) const {
        if constexpr (facts::has_terminal) return static_cast<bool>(ask<terminal_hook>(s));
        return false;
    }

    // `g` is the value of the state that is scored.
    [[nodiscard]] score_type score(const state& s, const value& g) const { return ask_score<score_hook>(s, g); }
    [[nodiscard]] score_type score_after(const state& s, const move& how, const value& g) const {
        return ask_score<score_after_hook>(s, g, how);
    }

    // Without the hook, the move is made and taken back.
    [[nodiscard]] std::int64_t stage_after([[maybe_unused]] state& s, [[maybe_unused]] const move& how) const {
        if constexpr (facts::template has<stage_after_hook>) {
            return static_cast<std::int64_t>(ask<stage_after_hook>(s, how));
        } else if constexpr (facts::has_stage) {
            undo_token token = apply(s, how);
            const std::int64_t after = stage(s);
            undo(s, std::move(token));
            return after;
        } else {
            return 0;
        }
    }
    [[nodiscard]] stored_key key_after(const state& s, const move& how) const {
        return static_cast<stored_key>(ask<key_after_hook>(s, how));
    }

    [[nodiscard]] std::int64_t stage(const state& s) const { return index_or_zero<stage_hook>(s); }
    [[nodiscard]] std::int64_t niche(const state& s) const { return index_or_zero<niche_hook>(s); }

private:
    template <class Hook, class... Args>
    RAMIFY_INLINE decltype(auto) ask(const state& s, const Args&... args) const {
        return hooks_.template call<Hook>(view(s), args...);
    }

    template <class Hook>
    RAMIFY_INLINE score_type ask_score(const state& s, [[maybe_unused]] const value& g, const auto&... how) const {
        if constexpr (facts::score_reads_value) {
            return static_cast<score_type>(ask<Hook>(s, how..., g));
        } else {
            return static_cast<score_type>(ask<Hook>(s, how...));
        }
    }

    template <class Hook>
    [[nodiscard]] std::int64_t index_or_zero([[maybe_unused]] const state& s) const {
        if constexpr (facts::template has<Hook>) {
            return static_cast<std::int64_t>(ask<Hook>(s));
        } else {
            return 0;
        }
    }

    template <class Hook, class Emitter>
    RAMIFY_INLINE void emit_to(const state& s, Emitter emitter) const {
        if constexpr (hooks<Problem>::template callable<Hook, const user_state, Emitter&>())
            hooks_.template call<Hook>(view(s), emitter);
    }

    // It takes a copy, so that its caller can keep a small state in registers.
    using state_argument =
        std::conditional_t<std::is_trivially_copyable_v<state> && sizeof(state) <= 16, state, const state&>;
    [[gnu::cold, gnu::noinline]] void check_rank(state_argument s, std::size_t index) const {
        rank_check_.check(index, hash(s));
    }

    template <class Bound>
    RAMIFY_INLINE static evaluation evaluation_of(const value& g, const Bound& bound) {
        if constexpr (is_optional<Bound>) {
            return bound ? evaluation_of(g, *bound) : evaluation{value{}, g, true};
        } else {
            const auto h = nearest<value>(bound);
            return order::hopeless(h) ? evaluation{value{}, g, true} : evaluation{h, saturated_sum(g, h)};
        }
    }

    hooks<Problem> hooks_;
    [[no_unique_address]] only_if<facts::has_targets, target_set<state>> targets_;
    [[no_unique_address]] mutable only_if<facts::has_rank, rank_check<model>, 1> rank_check_;
};

}  // namespace ramify::detail
