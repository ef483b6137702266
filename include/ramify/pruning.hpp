// Named rules that cut the search. Each takes the instance first if it wants it, then, if it is about how the state
// was reached, either (last_move) or (previous_state, last_move), and then the arguments shown below.
#pragma once

#include <concepts>
#include <ramify/detail/platform/requirements.hpp>
#include <string_view>
#include <tuple>
#include <utility>

namespace ramify {

namespace detail {

template <bool Exact>
struct claim {};

enum class rule_kind { skip_move, force_move, drop_state, rewrite };

// The claim is part of the type, so that the default set of rules is known at compile time.
template <rule_kind Kind, bool Exact, class Function>
struct rule {
    static constexpr rule_kind kind = Kind;
    static constexpr bool exact = Exact;

    std::string_view name;
    [[no_unique_address]] Function function;
};

template <rule_kind Kind>
struct rule_maker {
    // Statistics refer to the name, so it should be a literal.
    template <bool Exact, std::copy_constructible Function>
    constexpr rule<Kind, Exact, Function> operator()(const char* name, claim<Exact> /*unused*/, Function f) const {
        return {name, std::move(f)};
    }

    template <class Function>
    constexpr rule<Kind, false, Function> operator()(const char* name, Function f) const {
        static_assert(sizeof(Function) == 0, "ramify: a rule is (name, ramify::exact or ramify::heuristic, function)");
        return {name, std::move(f)};  // so that no other error follows
    }
};

template <class T>
inline constexpr bool is_rule = false;
template <rule_kind Kind, bool Exact, class Function>
inline constexpr bool is_rule<rule<Kind, Exact, Function>> = true;

}  // namespace detail

// The exact rules together keep, from every state, a best finish with the fewest moves. On unless switched off.
inline constexpr detail::claim<true> exact;
// May lose the optimum, and so weakens what a result proves. Off unless switched on.
inline constexpr detail::claim<false> heuristic;

// (state, move) -> bool: do not try this move.
inline constexpr detail::rule_maker<detail::rule_kind::skip_move> skip_move;
// (state, move) -> bool: the first move that qualifies, and is not skipped, is the only one.
inline constexpr detail::rule_maker<detail::rule_kind::force_move> force_move;
// (state) -> bool: forget this newly made state.
inline constexpr detail::rule_maker<detail::rule_kind::drop_state> drop_state;
// (state&) -> bool, whether it changed the newly made state. It may also return nothing, or the changed state.
inline constexpr detail::rule_maker<detail::rule_kind::rewrite> rewrite;

}  // namespace ramify
