// What a problem offers, known at compile time.
#pragma once

#include <ramify/detail/model/history.hpp>
#include <ramify/detail/model/hooks.hpp>
#include <ramify/detail/reflect/boxed.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/pruning.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// Whether the rule can be called with these arguments, and then returns what its kind must.
template <class Problem, class Rule, class... Args>
consteval bool rule_takes() {
    using function = decltype(Rule::function);
    if constexpr (!hooks<Problem>::template accepts<function, Args...>()) {
        return false;
    } else {
        using answer = decltype(std::declval<const hooks<Problem>&>().invoke(std::declval<const function&>(),
                                                                             std::declval<Args>()...));
        return Rule::kind == rule_kind::rewrite || std::constructible_from<bool, answer>;
    }
}

template <class Problem, class Rule, class... Subject>
consteval history history_for() {
    using found = hooks<Problem>;
    using function = decltype(Rule::function);
    using state = const typename Problem::state_type&;
    using move = const typename Problem::move_type&;
    if constexpr (rule_takes<Problem, Rule, Subject...>()) {
        if constexpr (std::convertible_to<const typename found::instance_type&, move>) {
            if (std::invocable<const function&, move, Subject...>) return history::ambiguous;
        }
        return history::none;
    } else if constexpr (std::same_as<move, const no_move&>) {
        return rule_takes<Problem, Rule, state, Subject...>() ? history::state : history::unreadable;
    } else if constexpr (rule_takes<Problem, Rule, move, Subject...>()) {
        return history::move;
    } else {
        return rule_takes<Problem, Rule, state, move, Subject...>() ? history::state : history::unreadable;
    }
}

template <class Problem, class Rule>
consteval history history_of() {
    using state = typename Problem::state_type;
    if constexpr (Rule::kind == rule_kind::drop_state) {
        return history_for<Problem, Rule, const state&>();
    } else if constexpr (Rule::kind == rule_kind::rewrite) {
        return history_for<Problem, Rule, state&>();
    } else {
        return history_for<Problem, Rule, const state&, const typename Problem::move_type&>();
    }
}

template <class Problem, class Rules>
struct rule_traits {
    static constexpr bool valid = false;
    static constexpr history memory = history::none;
    static constexpr bool any(rule_kind /*unused*/) { return false; }
};
template <class Problem, class... Rules>
    requires(is_rule<Rules> && ...)
struct rule_traits<Problem, std::tuple<Rules...>> {
    static constexpr bool valid = true;
    static constexpr std::size_t count = sizeof...(Rules);
    static constexpr std::array<rule_kind, count> kinds{Rules::kind...};
    static constexpr history memory = std::max({history::none, history_of<Problem, Rules>()...});
    static constexpr bool any([[maybe_unused]] rule_kind kind) { return ((Rules::kind == kind) || ...); }
};

// Several resources in one value.
template <class T>
concept Components = HasShape<T, shape::tuple, shape::array>;

template <class Problem>
struct traits {
    using problem_type = Problem;
    using given_state = typename Problem::state_type;
    using user_state = held_t<given_state>;  // the same, unless it cannot be copied
    using value = typename Problem::value_type;
    using move = typename Problem::move_type;
    using key_type = returned_t<Problem, key_hook, user_state>;
    using rule_list = returned_t<Problem, prunings_hook, std::tuple<>>;
    using rule_facts = rule_traits<Problem, rule_list>;

    template <class Hook>
    static constexpr bool has = hooks<Problem>::template has<Hook>;

    static constexpr ramify::sense sense = Problem::sense;
    static constexpr bool maximising = sense == maximise;
    static constexpr bool valued = hooks<Problem>::valued;
    static constexpr bool move_only = !std::same_as<user_state, given_state>;
    static constexpr bool has_moves = !std::same_as<move, no_move>;
    static constexpr bool has_targets = hooks<Problem>::has_targets;
    static constexpr bool has_goal = has<goal_hook> || has_targets;
    static constexpr bool has_terminal = has<terminal_hook> && !has_goal;
    static constexpr bool has_bound = has<bound_hook>;
    static constexpr bool has_bound_after = has<bound_after_hook>;
    static constexpr bool costly_bound = requires { requires given_state::costly_bound; };
    static constexpr bool has_estimate = has<estimate_hook>;
    static constexpr bool misnames_bound = has<heuristic_hook> && !has_bound && !has_estimate;
    static constexpr bool has_score = has<score_hook>;
    static constexpr bool score_reads_value = [] {
        if constexpr (has_score) return !hooks<Problem>::template callable<score_hook, const given_state>();
        return false;
    }();
    // An estimate that is finer than the values.
    static constexpr bool has_fractions =
        std::integral<value> && std::floating_point<returned_t<Problem, estimate_hook>>;
    static constexpr bool has_dominance = has<dominates_hook> || has<resource_hook>;
    // One resource, which puts the states of a key in order. With several, only bfs can sort them.
    static constexpr bool has_resource = has<resource_hook> && !Components<returned_t<Problem, resource_hook, int>>;
    static constexpr bool compared_by_user = ComparedByUser<key_type>;
    static constexpr bool has_stage = has<stage_hook>;
    static constexpr bool has_niche = has<niche_hook>;
    static constexpr bool has_rank = has<rank_hook>;
    static constexpr bool has_unrank = has<unrank_hook>;
    static constexpr bool has_predecessors = has<predecessors_hook>;
    static constexpr bool has_preview = has<score_after_hook>;
    static constexpr bool has_save = has<save_hook>;

    // Lines that end after different numbers of moves, and have no other value, are told apart by their scores alone.
    static constexpr bool ranks_by_score = has_terminal && !valued;

    // Whether value so far plus the bound limits what a state can lead to.
    static constexpr bool limited = (has_bound || !maximising) && !ranks_by_score;

    // What score() returns or, without it, the value so far plus the estimate.
    using guide = std::conditional_t<has_fractions, double, value>;
    using score_type =
        typename std::conditional_t<score_reads_value,
                                    returned<Problem, score_hook, guide, const given_state, const value&>,
                                    returned<Problem, score_hook, guide, const given_state>>::type;

    // Most children are pruned, so a plain one that is too large for registers is copied only when it is stored.
    static constexpr bool lends_children =
        std::is_trivially_copyable_v<given_state> && sizeof(given_state) > 16 && !rule_facts::any(rule_kind::rewrite);

    // A rewrite cannot be undone, and the previous state is gone once a move is applied.
    static constexpr bool in_place =
        has<undo_hook> && !rule_facts::any(rule_kind::rewrite) && rule_facts::memory != history::state;

    // Dominance compares whole states, and a model that offers successors as well is taken to be cheap to copy.
    static constexpr bool beam_in_place = in_place && !has<successors_hook> && !has_dominance;

private:
    template <class... Hooks>
    static consteval auto names_of() {
        std::array<std::string_view, (std::size_t{has<Hooks>} + ...)> names;
        auto next = names.begin();
        ((has<Hooks> ? void(*next++ = Hooks::name) : void()), ...);
        return names;
    }

public:
    static constexpr auto hook_names =
        names_of<successors_hook, predecessors_hook, moves_hook, apply_hook, undo_hook, key_hook, goal_hook, bound_hook,
                 bound_after_hook, estimate_hook, score_hook, dominates_hook, resource_hook, stage_hook, niche_hook,
                 rank_hook, ranks_hook, unrank_hook, score_after_hook, key_after_hook, stage_after_hook, terminal_hook,
                 prunings_hook, save_hook>();
};

}  // namespace ramify::detail
