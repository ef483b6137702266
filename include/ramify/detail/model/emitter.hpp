// The `emit` that a model's hooks are given. Each form that it accepts ends in one call of
// take(move, edge, make), where make() returns the next state.
#pragma once

#include <ramify/detail/model/any_argument.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/boxed.hpp>

#include <concepts>
#include <iterator>
#include <ramify/result.hpp>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class Given, class V>
concept Truncates = std::floating_point<number_t<std::remove_cvref_t<Given>>> && std::integral<number_t<V>>;

// Only an emitter with this `Take` reports a wrong call, and checks.hpp tries that one first. In any other, a wrong
// call does nothing. So the compiler says one sentence, without the long way from each engine down to it.
struct reporting_take {
    void operator()(const auto&... /*unused*/) const {}
};

// Set before main() begins if the program calls this problem's `emit` anywhere. Qt's macro removes all such calls.
template <class Facts>
inline bool emit_is_called = false;
template <class Facts>
inline const bool notes_emit_is_called = emit_is_called<Facts> = true;

// checks.hpp makes `Forward` false for a driver that does not know the value so far.
template <class Facts, class Wants, class Take, bool Forward>
class basic_emitter {
protected:
    using value = typename Facts::value;
    using move = typename Facts::move;

public:
    basic_emitter(const value& so_far, Wants& wants, Take& take) : so_far_(so_far), wants_(wants), take_(take) {}

    [[nodiscard]] value so_far() const {
        static_assert(silent || Forward, "ramify: this driver cannot honour emit.so_far()");
        return so_far_;
    }

    // False if a pruning would skip the move, so that the child need not be built.
    [[nodiscard]] RAMIFY_INLINE bool wants(const move& next) const { return wants_(next); }

    // The same for a move whose edge has this value, without which bound_after() cannot be compared with anything.
    template <class Edge = value>
    [[nodiscard]] RAMIFY_INLINE bool wants(const move& next, const Edge& edge) const {
        static_assert(silent || Facts::valued, "ramify: without a value_type, emit.wants takes only the move");
        if constexpr (std::invocable<Wants&, const move&, const value&>) {
            return !objective<value, Facts::sense>::hopeless(edge_value<value>(edge)) &&
                   wants_(next, edge_value<value>(edge));
        } else {
            return wants_(next);
        }
    }

protected:
    static constexpr bool silent = !std::same_as<Take, reporting_take>;

    template <class Move, class Edge>
    static consteval bool accepts() {
        constexpr bool is_move = std::convertible_to<const Move&, move>;
        constexpr bool is_edge =
            std::convertible_to<Edge, value> && (!std::same_as<Edge, char> || std::same_as<value, char>);
        constexpr bool dangles = std::ranges::enable_borrowed_range<move> && std::is_class_v<Move> &&
                                 !std::ranges::enable_borrowed_range<Move>;
        static_assert(silent || is_move, "ramify: emit was given something else for the move");
        static_assert(silent || !Truncates<Move, move>,
                      "ramify: a move is a floating number, but move_type is an integer");
        static_assert(silent || !dangles, "ramify: move_type is a view, and would outlive the move that it was given");
        static_assert(silent || is_edge, "ramify: emit was given something else for the edge's value");
        static_assert(silent || !Truncates<Edge, value>,
                      "ramify: an edge is a floating number, but value_type is an integer");
        return is_move && is_edge;
    }

    template <class Given>
    RAMIFY_INLINE static move as_move(const Given& given) {
        if constexpr (std::integral<Given> && std::integral<move>) {
            if (std::cmp_not_equal(+given, +static_cast<move>(given))) fail("a move does not fit in move_type");
        }
        return static_cast<move>(given);
    }

    template <class Edge, class Make>
    RAMIFY_INLINE void send(const move& next, const Edge& given, Make make) const {
        if constexpr (emit_is_a_macro) static_cast<void>(&notes_emit_is_called<Facts>);
        const auto edge = edge_value<value>(given);
        if (!objective<value, Facts::sense>::hopeless(edge)) take_(next, edge, make);
    }

private:
    value so_far_;
    Wants& wants_;
    Take& take_;
};

// For successors and predecessors. The default types let each argument be a braced list.
template <class Facts, class Wants, class Take, bool Forward = true>
class state_emitter : public basic_emitter<Facts, Wants, Take, Forward> {
    using base = basic_emitter<Facts, Wants, Take, Forward>;
    using state = typename Facts::given_state;
    using value = typename Facts::value;
    using move = typename Facts::move;

public:
    using base::base;

    template <class Next = state>
    RAMIFY_INLINE void operator()(Next&& next) const {
        if constexpr (expects<1>()) hand_over(std::forward<Next>(next), 1, no_move{});
    }

    template <class Next = state, class Second = std::conditional_t<Facts::valued, value, move>>
    RAMIFY_INLINE void operator()(Next&& next, const Second& second) const {
        if constexpr (!expects<2>()) {
            return;
        } else if constexpr (Facts::valued) {
            hand_over(std::forward<Next>(next), second, no_move{});
        } else {
            hand_over(std::forward<Next>(next), 1, second);
        }
    }

    template <class Next = state, class Edge = value, class Move = move>
    RAMIFY_INLINE void operator()(Next&& next, const Edge& edge, const Move& how) const {
        if constexpr (expects<3>()) hand_over(std::forward<Next>(next), edge, how);
    }

    void operator()(auto&&, auto&&, auto&&, auto&&, auto&&... more) const { expects<4 + sizeof...(more)>(); }

    // `volatile` makes this the last choice.
    void operator()(any_argument /*unused*/, any_argument /*unused*/ = {}, any_argument /*unused*/ = {}) const
        volatile {
        static_assert(base::silent,
                      "ramify: what is in emit's braces does not make a state, a value or a move; "
                      "each needs its own, as in emit({x, y}, value)");
    }

private:
    template <int Count>
    static consteval bool expects() {
        constexpr bool right = Count == 1 + int{Facts::valued} + int{Facts::has_moves};
        static_assert(base::silent || right,
                      "ramify: emit takes the next state, then the edge's value if value_type is declared, then the "
                      "move if move_type is declared");
        return right;
    }

    template <class Next, class Edge, class Move>
    RAMIFY_INLINE void hand_over([[maybe_unused]] Next&& next, [[maybe_unused]] const Edge& edge,
                                 [[maybe_unused]] const Move& how) const {
        constexpr bool is_state = std::same_as<std::remove_cvref_t<Next>, state>;
        static_assert(base::silent || !Facts::move_only || !is_state || std::same_as<Next, state>,
                      "ramify: this state cannot be copied, so emit(std::move(next))");
        static_assert(base::silent || is_state || std::convertible_to<Next, state>,
                      "ramify: emit takes the next state first");
        if constexpr (!std::convertible_to<Next, state>) {
            return;
        } else if constexpr (!base::template accepts<Move, Edge>() || !base::silent) {
            return;
        } else if constexpr (Facts::move_only) {
            this->send(this->as_move(how), edge, [&] { return boxed<state>(std::forward<Next>(next)); });
        } else if constexpr (Facts::lends_children && is_state) {
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): moving from such a state only reads it
            this->send(this->as_move(how), edge, [&]() -> state&& { return const_cast<state&&>(next); });
        } else {
            this->send(this->as_move(how), edge, [&]() -> state { return std::forward<Next>(next); });
        }
    }
};

// For moves. `Child` makes the state that a move leads to, if anyone asks.
template <class Facts, class Wants, class Take, class Child, bool Forward = true>
class move_emitter : public basic_emitter<Facts, Wants, Take, Forward> {
    using base = basic_emitter<Facts, Wants, Take, Forward>;
    using value = typename Facts::value;
    using move = typename Facts::move;

public:
    move_emitter(const value& so_far, Wants& wants, Take& take, Child& child)
        : base(so_far, wants, take), child_(child) {}

    template <class Move = move>
    RAMIFY_INLINE void operator()(const Move& how) const {
        static_assert(base::silent || !Facts::valued, "ramify: with a value_type, moves(emit) calls emit(move, value)");
        if constexpr (!Facts::valued) hand_over(how, 1);
    }

    template <class Move = move, class Edge = value>
    RAMIFY_INLINE void operator()(const Move& how, const Edge& edge) const {
        static_assert(base::silent || Facts::valued, "ramify: without a value_type, moves(emit) calls emit(move)");
        if constexpr (Facts::valued) hand_over(how, edge);
    }

    void operator()(auto&&, auto&&, auto&&, auto&&... more) const {
        static_assert(base::silent || sizeof...(more) > 99,
                      "ramify: moves(emit) calls emit(move), or emit(move, value) with a value_type");
    }

private:
    template <class Move, class Edge>
    RAMIFY_INLINE void hand_over([[maybe_unused]] const Move& how, [[maybe_unused]] const Edge& edge) const {
        if constexpr (base::template accepts<Move, Edge>() && base::silent) {
            const move copy = this->as_move(how);  // `how` may be part of the state, which is about to change
            this->send(copy, edge, [&] { return child_(copy); });
        }
    }

    Child& child_;
};

}  // namespace ramify::detail
