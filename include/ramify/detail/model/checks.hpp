// One plain sentence for each mistake in a model. Drivers are instantiated only if all is well, so the sentence is
// the first thing, and nearly the only thing, that the compiler says.
#pragma once

#include <ramify/detail/model/emitter.hpp>
#include <ramify/detail/model/hooks.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/model/traits.hpp>
#include <ramify/detail/reflect/key.hpp>

#include <concepts>
#include <iterator>
#include <optional>
#include <string_view>
#include <type_traits>

// Private to the library. For a function that returns a complaint or nothing, and has a parameter `Assert` that makes
// it a compile error. A macro, because static_assert takes only a literal.
#define RAMIFY_REQUIRE(condition, sentence)                     \
    static_assert(!Assert || (condition), "ramify: " sentence); \
    if (!(condition)) return sentence

namespace ramify::detail {

template <class T>
struct without_optional : std::type_identity<T> {};
template <class T>
struct without_optional<std::optional<T>> : std::type_identity<T> {};

template <class T>
concept Index = std::integral<T> || std::is_enum_v<T>;

template <class T>
concept Ordered = std::copyable<T> && requires(const T& a) { a < a; };

// A bool, or a proxy such as that of a std::vector<bool>. A number or an optional may be meant as a final cost.
template <class T>
concept Boolean = std::same_as<T, bool> ||
                  (std::is_class_v<T> && std::convertible_to<T, bool> && requires(T answer) { bool{answer}; });

namespace order_test {

// This operator beats the < of the container or tuple that T derives from, and no < that a user has written since.
struct inherited {};
template <class T>
    requires(!std::same_as<T, base_t<T>>)
inherited operator<(const T&, const base_t<T>&);

template <class T>
concept Inherits = requires(const T& a) {
    { a < a } -> std::same_as<inherited>;
};

}  // namespace order_test

// Whether T's < is a library's lexicographic one, which says nothing of having more of each thing. Text is one thing.
template <class T>
consteval bool lexicographic() {
    if constexpr (order_test::Inherits<T>) {
        return lexicographic<base_t<T>>();
    } else if constexpr (from_library<T>() && (Components<T> || std::ranges::range<T>)) {
        return !requires { typename T::traits_type; } && !requires { typename T::string_type; };
    } else {
        return []<class... Types>(parts<Types...>) { return (lexicographic<Types>() || ...); }(wrapped<T>{});
    }
}

// Whether no_less() compares every amount in T by itself.
template <class T>
consteval bool by_amount() {
    if constexpr (Components<T>) {
        return []<class... Parts>(parts<Parts...>) { return (by_amount<Parts>() && ...); }(part_types<T>());
    } else {
        return !lexicographic<T>();
    }
}

template <class T>
concept Resource = Ordered<owned_t<T>> && by_amount<std::remove_cvref_t<T>>();

// Ways of asking to maximise that would otherwise go unheard.
template <class T>
concept MisstatesSense = requires(T s) { requires std::same_as<decltype(s.sense), sense>; } ||
                         requires(T s) { requires std::same_as<decltype(s.sense()), sense>; } ||
                         requires { requires std::is_arithmetic_v<std::remove_pointer_t<decltype(&T::sense)>>; } ||
                         (sense_hook::declared<T>() && !requires { &T::sense; }) ||
                         requires { requires std::bool_constant<*&T::maximise>::value; } ||
                         requires { requires std::bool_constant<*&T::maximize>::value; };

template <class Problem>
struct checks : traits<Problem> {
    using facts = traits<Problem>;
    using state = typename facts::given_state;
    using value = typename facts::value;
    using move = typename facts::move;
    using key = typename facts::key_type;
    using applied = typename returned<Problem, apply_hook, void, state, const move&>::type;
    using undo_token = std::conditional_t<std::is_void_v<applied>, move, applied>;

    template <class Hook>
    static constexpr bool lacks = !facts::template has<Hook>;

    template <class Hook, class Self, class... Args>
    static consteval bool fits() {
        if constexpr (lacks<Hook>) {
            return true;
        } else {
            return hooks<Problem>::template callable<Hook, Self, Args...>();
        }
    }

    // A lambda's body is compiled as soon as it is tried, so it is tried only with the real `emit`.
    template <class Hook>
    static consteval bool emits() {
        if constexpr (hooks<Problem>::template is_lambda<Hook>) {
            return true;
        } else {
            return fits<Hook, const state, any_emit<value>&>();
        }
    }

    template <class... Hooks>
    static constexpr bool lambdas_read =
        ((!hooks<Problem>::template is_lambda<Hooks> || fits<Hooks, const state>()) && ...);

    // Whether a hook that should change the state evidently cannot. A generic lambda is not tried, for the same reason.
    template <class Hook, class Arg>
    static consteval bool only_reads() {
        if constexpr (lacks<Hook> || hooks<Problem>::template is_generic<Hook>) {
            return false;
        } else {
            return fits<Hook, const state, Arg>();
        }
    }

    template <class Hook, class... Args>
    using gives = returned_t<Problem, Hook, void, Args...>;
    using score = typename facts::score_type;
    using score_after =
        typename std::conditional_t<facts::score_reads_value,
                                    returned<Problem, score_after_hook, void, const state, const move&, const value&>,
                                    returned<Problem, score_after_hook, void, const state, const move&>>::type;
    using bound_value = typename without_optional<gives<bound_hook>>::type;
    using bound_after_value = typename without_optional<gives<bound_after_hook, const move&>>::type;

    template <bool Assert>
    static constexpr std::string_view edges() {
        RAMIFY_REQUIRE(!lacks<successors_hook> || !lacks<moves_hook>,
                       "a state needs successors(emit), or moves(emit) and apply(move)");
        RAMIFY_REQUIRE((!std::same_as<state, const char*>),
                       "a state cannot be a string literal: make it a std::string");
        RAMIFY_REQUIRE(std::copyable<typename facts::user_state>,
                       "a state must be assignable: keep no const or reference member, and share data as the instance");
        RAMIFY_REQUIRE(!facts::move_only || (lacks<moves_hook> && !facts::rule_facts::any(rule_kind::rewrite)),
                       "a state that apply(move) or a rewrite changes must be copyable");
        RAMIFY_REQUIRE(Value<value>, "value_type must be a number, or have +, < and a zero");
        RAMIFY_REQUIRE(keeps_order<value>,
                       "a peak can only be the last objective of a lex, since a worse peak may end in a tie");
        RAMIFY_REQUIRE(std::copyable<move>, "move_type must be copyable");
        RAMIFY_REQUIRE(facts::valued || !facts::maximising, "maximising needs a value_type");
        RAMIFY_REQUIRE(facts::maximising || !MisstatesSense<state>,
                       "to maximise, declare a public `static constexpr auto sense = ramify::maximise`");
        RAMIFY_REQUIRE((lambdas_read<key_hook, goal_hook, bound_hook, estimate_hook, terminal_hook>),
                       "a hook given as a lambda takes ([instance,] const state&), and is not mutable");
        RAMIFY_REQUIRE(emits<successors_hook>(),
                       "successors must be public, const and take (auto&& emit), after the instance if it is run as "
                       "ramify::problem(start, instance)");
        RAMIFY_REQUIRE(emits<predecessors_hook>(), "predecessors must be public, const and take (auto&& emit)");
        RAMIFY_REQUIRE(emits<moves_hook>(), "moves must be public, const and take (auto&& emit)");
        RAMIFY_REQUIRE(lacks<moves_hook> || facts::has_moves, "moves(emit) needs a move_type");
        RAMIFY_REQUIRE(lacks<moves_hook> || !lacks<apply_hook>, "moves(emit) needs apply(move)");
        RAMIFY_REQUIRE(lacks<undo_hook> || !lacks<moves_hook>, "undo needs moves(emit) and apply(move)");
        RAMIFY_REQUIRE((lacks<moves_hook> || fits<apply_hook, state, const move&>()),
                       "apply must be public and take the move");
        RAMIFY_REQUIRE((lacks<moves_hook> || !only_reads<apply_hook, const move&>()),
                       "apply(move) changes the state itself, so it is not const and a lambda takes state&");
        RAMIFY_REQUIRE((fits<undo_hook, state, undo_token>()),
                       "undo must be public and take what apply returns, or the move if that is nothing");
        return {};
    }

    template <bool Assert>
    static constexpr std::string_view guidance() {
        RAMIFY_REQUIRE((lacks<goal_hook> || Boolean<gives<goal_hook>>),
                       "goal() must be public, const and return bool, and takes nothing but the problem's instance");
        RAMIFY_REQUIRE((lacks<bound_hook> || std::convertible_to<bound_value, value>),
                       "bound() must be public, const and return a value_type or a std::optional of one");
        RAMIFY_REQUIRE(!(Truncates<bound_value, value>), "bound() is a floating number, but value_type is an integer");
        RAMIFY_REQUIRE((lacks<bound_after_hook> ||
                        (facts::has_bound && facts::has_moves && std::convertible_to<bound_after_value, value> &&
                         !Truncates<bound_after_value, value>)),
                       "bound_after(move) needs bound() and a move_type, and must be public, const and return what "
                       "bound() does");
        RAMIFY_REQUIRE(
            (lacks<estimate_hook> || std::convertible_to<gives<estimate_hook>, value>),
            "estimate() must be public, const and return a value_type, or a floating number beside an integer one");

        RAMIFY_REQUIRE((lacks<score_hook> || (Ordered<score> && (!facts::score_reads_value ||
                                                                 fits<score_hook, const state, const value&>()))),
                       "score() must be public, const, take nothing or the value so far, and return something with <");
        RAMIFY_REQUIRE(!facts::has_terminal || Boolean<gives<terminal_hook>>,
                       "terminal() must be public, const and return bool");
        RAMIFY_REQUIRE(!facts::ranks_by_score || facts::has_score,
                       "terminal() needs a value_type or score(), to tell a win from a loss");
        RAMIFY_REQUIRE((lacks<stage_after_hook> || (facts::has_stage && Index<gives<stage_after_hook, const move&>>)),
                       "stage_after(move) must be public, const and return what stage() does");
        RAMIFY_REQUIRE(lacks<stage_hook> || Index<gives<stage_hook>>,
                       "stage() must be public, const and return an integer");
        RAMIFY_REQUIRE(lacks<niche_hook> || Index<gives<niche_hook>>,
                       "niche() must be public, const and return an integer");
        RAMIFY_REQUIRE(lacks<score_after_hook> == lacks<key_after_hook>,
                       "score_after(move) and key_after(move) come together");
        RAMIFY_REQUIRE(
            (lacks<score_after_hook> || (facts::has_score && std::convertible_to<score_after, score>)),
            "score_after(move) must be public and const, and take the value and return the type that score() does");
        RAMIFY_REQUIRE((lacks<key_after_hook> || std::convertible_to<gives<key_after_hook, const move&>, key>),
                       "key_after(move) must be public, const and return what key() does");
        return {};
    }

    template <bool Assert>
    static constexpr std::string_view merging() {
        RAMIFY_REQUIRE(lacks<key_hook> || !std::is_void_v<gives<key_hook>>,
                       "key() must be public, const and return the key");
        RAMIFY_REQUIRE(!(lacks<key_hook> ? std::ranges::enable_borrowed_range<key> : Borrows<key>),
                       "a key must own its data, so it cannot be or hold a view");
        RAMIFY_REQUIRE(!ignores_equals<key>(),
                       "the operator== of a key, or of a part of it, must be const and take const arguments");
        RAMIFY_REQUIRE(!facts::move_only || (Hashable<key> && copies<owned_t<key>>()),
                       "a state that cannot be copied needs a key() that can");
        RAMIFY_REQUIRE(hashable<key>(),
                       "the key cannot be hashed: give the state a key() that returns a tuple of its parts");
        RAMIFY_REQUIRE(comparable<key>(),
                       "the key may hold more than its elements or its base: give it an operator== of its own");
        RAMIFY_REQUIRE((lacks<dominates_hook> || std::constructible_from<bool, gives<dominates_hook, const state&>>),
                       "dominates(other) must be public, const and return bool");
        RAMIFY_REQUIRE(lacks<resource_hook> || Resource<gives<resource_hook>>,
                       "resource() must be public, const and return one amount with <, or a pair, tuple or array of "
                       "such that is not wrapped or derived from");
        RAMIFY_REQUIRE(lacks<resource_hook> || lacks<dominates_hook>,
                       "resource() says which state dominates, so leave out either it or dominates(other)");
        RAMIFY_REQUIRE(lacks<rank_hook> == lacks<ranks_hook>, "rank() and ranks() come together");
        RAMIFY_REQUIRE(lacks<rank_hook> || (std::integral<gives<rank_hook>> && std::integral<gives<ranks_hook>>),
                       "rank() and ranks() must be public, const and return integers");
        RAMIFY_REQUIRE(
            (lacks<unrank_hook> || (facts::has_rank && std::convertible_to<gives<unrank_hook, std::size_t>, state>)),
            "unrank(rank) needs rank(), and must be public, const or static, and return the state");
        return {};
    }

    // By itself, a load() that takes no `in` is not a hook: it may well be a lorry's.
    template <bool Assert>
    static constexpr std::string_view saving() {
        constexpr bool loads = !lacks<load_hook> && fits<load_hook, state, any_archive&>();
        RAMIFY_REQUIRE((fits<save_hook, const state, any_archive&>()),
                       "save must be public, const and take (auto& out)");
        RAMIFY_REQUIRE((lacks<save_hook> || (loads && !only_reads<load_hook, any_archive&>())),
                       "save(out) needs a public load(auto& in) that is neither const nor static");
        RAMIFY_REQUIRE(!lacks<save_hook> || !loads, "load(in) needs save(auto& out)");
        return {};
    }

    template <bool Assert>
    static constexpr std::string_view rules() {
        using list = typename facts::rule_facts;
        RAMIFY_REQUIRE((list::valid && fits<prunings_hook, const state>()),
                       "prunings() must be public, static and return a std::tuple of rules");
        RAMIFY_REQUIRE(facts::has_moves || !(list::any(rule_kind::skip_move) || list::any(rule_kind::force_move)),
                       "skip_move and force_move need a move_type");
        RAMIFY_REQUIRE(list::memory != history::ambiguous,
                       "a rule's first argument could be the instance or the last move: make the instance a struct");
        RAMIFY_REQUIRE(
            list::memory != history::unreadable,
            "a rule takes ([instance,] [[previous state,] last move,] state), and the move if it is about one; "
            "skip_move, force_move and drop_state return bool");
        return {};
    }
};

template <class Problem, bool Assert>
constexpr std::string_view mistake_in() {
    using check = checks<Problem>;
    if constexpr (!check::template edges<false>().empty()) {
        return check::template edges<Assert>();
    } else if constexpr (!check::template merging<false>().empty()) {
        return check::template merging<Assert>();
    } else if constexpr (!check::template guidance<false>().empty()) {
        return check::template guidance<Assert>();
    } else if constexpr (!check::template saving<false>().empty()) {
        return check::template saving<Assert>();
    } else {
        return check::template rules<Assert>();
    }
}

// Not a lambda, whose long name would fill the compiler's message.
struct wants_every_move {
    bool operator()(const auto& /*move*/) const { return true; }
};

// Never called. Compiling it reports each wrong call of `emit`.
template <class Problem, bool Forward>
void try_emitting(const hooks<Problem>& caller, const typename Problem::state_type& s) {
    using facts = traits<Problem>;
    wants_every_move wants;
    reporting_take take;
    using of_moves_type = move_emitter<facts, wants_every_move, reporting_take, reporting_take, Forward>;
    [[maybe_unused]] state_emitter<facts, wants_every_move, reporting_take, Forward> of_states({}, wants, take);
    [[maybe_unused]] of_moves_type of_moves({}, wants, take, take);
    const auto call = [&]<class Hook, class Emitter>(Hook /*unused*/, [[maybe_unused]] Emitter& emitter) {
        if constexpr (facts::template has<Hook>) {
            constexpr bool fits =
                hooks<Problem>::template callable<Hook, const typename Problem::state_type, Emitter&>();
            static_assert(fits,
                          "ramify: successors, predecessors and moves take ([instance,] const state&, auto&& emit), "
                          "and are not mutable");
            if constexpr (fits) caller.template call<Hook>(s, emitter);
        }
    };
    call(successors_hook{}, of_states);
    call(predecessors_hook{}, of_states);
    call(moves_hook{}, of_moves);
}

// A mistake in the model, or else why `Spec` cannot serve it, or else nothing.
template <class Spec, class Problem, bool Assert>
constexpr std::string_view refusal_of() {
    if constexpr (!mistake_in<Problem, false>().empty()) {
        return mistake_in<Problem, Assert>();
    } else {
        if constexpr (Assert) static_cast<void>(&try_emitting<Problem, Spec::knows_value_so_far>);
        return Spec::template refusal<traits<Problem>, Assert>();
    }
}

}  // namespace ramify::detail
