// A start together with whatever its type does not say: shared data, hooks as lambdas, targets, a known solution.
#pragma once

#include <ramify/detail/reflect/boxed.hpp>
#include <ramify/error.hpp>
#include <ramify/pruning.hpp>
#include <ramify/result.hpp>
#include <ramify/state.hpp>
#include <ramify/value.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace ramify {

// The line of a state that cannot be copied.
template <class S, class Move>
struct line<detail::boxed<S>, Move> {
    detail::boxed_path<S> path{};
    std::vector<Move> moves{};
};

namespace detail {

// What the builder calls have added, newest first, so that a later call overrides an earlier one.
struct no_extras {
    static constexpr bool captures = false;

    template <class Tag>
    static constexpr bool has = false;
};

struct values_tag {};
struct moves_tag {};
struct maximise_tag {};
struct targets_tag {};

// What .ranks(n) and .prunings(...) become: a hook that returns what it was given.
template <class T>
struct constant_hook {
    T given;
    const T& operator()(const auto& /*state*/) const { return given; }
};

// Whether a function holds data of its own, which no digest of the problem can see.
template <class F>
inline constexpr bool holds_data = std::is_class_v<F> && !std::is_empty_v<F>;
template <std::integral Count>
inline constexpr bool holds_data<constant_hook<Count>> = false;
template <class... Rules>
inline constexpr bool holds_data<constant_hook<std::tuple<Rules...>>> = (holds_data<decltype(Rules::function)> || ...);

// What .unrank(f) becomes: a hook that is not given the state.
template <class F>
struct stateless_hook {
    F function;
    auto operator()(const auto& /*state*/, std::size_t index) const { return function(index); }
};
template <class F>
inline constexpr bool holds_data<stateless_hook<F>> = holds_data<F>;

template <class Tag, class Payload, class Rest>
struct extras {
    static constexpr bool captures = (holds_data<Payload> && !std::same_as<Tag, targets_tag>) || Rest::captures;

    template <class Wanted>
    static constexpr bool has = std::same_as<Wanted, Tag> || Rest::template has<Wanted>;

    template <class Wanted>
    [[nodiscard]] const auto& get() const {
        if constexpr (std::same_as<Wanted, Tag>) {
            return payload;
        } else {
            return rest.template get<Wanted>();
        }
    }

    [[no_unique_address]] Payload payload;
    [[no_unique_address]] Rest rest;
};

template <class Extras, class Tag>
using extra_t = std::remove_cvref_t<decltype(std::declval<const Extras&>().template get<Tag>())>;

// The type that a builder call declared under `Tag`, or else the state's own.
template <class Extras, class Tag, class Own>
struct chosen_type : Own {};
template <class Extras, class Tag, class Own>
    requires(Extras::template has<Tag>)
struct chosen_type<Extras, Tag, Own> : extra_t<Extras, Tag> {};

template <class T>
concept Maximises = std::is_pointer_v<decltype(&T::sense)> && requires { requires T::sense == maximise; };

template <class R, class T>
concept RangeOf = std::ranges::input_range<R> && std::convertible_to<std::ranges::range_rvalue_reference_t<R>, T>;

template <class Problem>
class hooks;
template <class Problem>
class model;
template <class Spec, class Problem>
class resumable;

// Made by ramify::problem. Every builder call returns a new problem and leaves this one as it was.
template <class S, class Instance, class Extras>
class [[nodiscard]] basic_problem {
    using declared = typename chosen_type<Extras, values_tag, declared_value<S>>::type;
    using held = held_t<S>;

public:
    using state_type = S;
    using value_type = value_or_int<declared>;
    using move_type = typename chosen_type<Extras, moves_tag, declared_move<S>>::type;
    using result_type = result<held, value_type, move_type>;
    static constexpr ramify::sense sense =
        Maximises<S> || Extras::template has<maximise_tag> ? ramify::maximise : ramify::minimise;

    basic_problem(held start, std::shared_ptr<const Instance> instance, Extras added = {})
        : start_(std::move(start)), instance_(std::move(instance)), extras_(std::move(added)) {}

    // Each hook as a function of (state, ...) or (instance, state, ...).
    auto successors(auto f) const { return with<successors_hook>(std::move(f)); }
    auto predecessors(auto f) const { return with<predecessors_hook>(std::move(f)); }
    auto key(auto f) const { return with<key_hook>(std::move(f)); }
    auto goal(auto f) const { return with<goal_hook>(std::move(f)); }
    auto bound(auto f) const { return with<bound_hook>(std::move(f)); }
    auto bound_after(auto f) const { return with<bound_after_hook>(std::move(f)); }
    auto estimate(auto f) const { return with<estimate_hook>(std::move(f)); }
    auto score(auto f) const { return with<score_hook>(std::move(f)); }
    auto dominates(auto f) const { return with<dominates_hook>(std::move(f)); }
    auto resource(auto f) const { return with<resource_hook>(std::move(f)); }
    auto stage(auto f) const { return with<stage_hook>(std::move(f)); }
    auto niche(auto f) const { return with<niche_hook>(std::move(f)); }
    auto rank(auto f) const { return with<rank_hook>(std::move(f)); }
    auto moves(auto f) const { return with<moves_hook>(std::move(f)); }
    auto apply(auto f) const { return with<apply_hook>(std::move(f)); }
    auto undo(auto f) const { return with<undo_hook>(std::move(f)); }
    auto score_after(auto f) const { return with<score_after_hook>(std::move(f)); }
    auto key_after(auto f) const { return with<key_after_hook>(std::move(f)); }
    auto stage_after(auto f) const { return with<stage_after_hook>(std::move(f)); }
    auto terminal(auto f) const { return with<terminal_hook>(std::move(f)); }
    auto save(auto f) const { return with<save_hook>(std::move(f)); }
    auto load(auto f) const { return with<load_hook>(std::move(f)); }

    auto ranks(std::integral auto count) const { return with<ranks_hook>(constant_hook<decltype(count)>{count}); }
    // `f` takes only the rank.
    auto unrank(auto f) const { return with<unrank_hook>(stateless_hook<decltype(f)>{std::move(f)}); }

    // These replace the state's own prunings().
    template <class... Rules>
        requires(is_rule<Rules> && ...)
    auto prunings(Rules... rules) const {
        return prunings(std::tuple{std::move(rules)...});
    }
    template <class... Rules>
    auto prunings(std::tuple<Rules...> rules) const {
        return with<prunings_hook>(constant_hook<std::tuple<Rules...>>{std::move(rules)});
    }

    // In place of `using value_type`, `using move_type` and `sense`.
    template <Value T>
    auto values() const {
        return with<values_tag>(std::type_identity<T>{});
    }
    template <std::copyable T>
    auto moves() const {
        return with<moves_tag>(std::type_identity<T>{});
    }
    auto maximise() const { return with<maximise_tag>(true); }

    // Searches from all of these instead of the one start.
    template <RangeOf<held> Range = std::initializer_list<held>>
    basic_problem starts(Range&& range) const {
        basic_problem next = *this;
        next.starts_ = collect(std::forward<Range>(range));
        if (next.starts_.empty()) throw error("a problem needs at least one start");
        return next;
    }

    template <class One>
        requires(!RangeOf<One, held>)
    basic_problem starts(One&& /*unused*/) const {
        static_assert(sizeof(One) == 0, "ramify: starts takes a list or a range of states, as in .starts({state})");
        return *this;
    }

    // The goals are these states, and those with the same key, instead of what goal() says.
    template <RangeOf<held> Range = std::initializer_list<held>>
    auto targets(Range&& range) const {
        return with<targets_tag>(collect(std::forward<Range>(range)));
    }

    template <class One>
        requires(!RangeOf<One, held>)
    auto targets(One&& /*unused*/) const {
        static_assert(sizeof(One) == 0, "ramify: targets takes a list or a range of states, as in .targets({state})");
        return with<targets_tag>(std::vector<held>());
    }

    // A known solution, which is checked, and returned if nothing beats it. A result without one changes nothing.
    basic_problem incumbent(result_type known) const {
        basic_problem next = *this;
        if (known) next.incumbent_ = std::make_shared<const result_type>(std::move(known));
        return next;
    }

    // Only solutions better than this count.
    template <std::convertible_to<value_type> T = value_type>
    basic_problem cutoff(const T& value) const {
        static_assert(!(std::floating_point<T> && std::integral<value_type>),
                      "ramify: the cutoff is a floating number, but value_type is an integer");
        if constexpr (std::integral<T> && std::integral<value_type>) {
            if (std::cmp_not_equal(+value, +static_cast<value_type>(value)))
                throw error("the cutoff overflows value_type");
        }
        basic_problem next = *this;
        next.cutoff_ = static_cast<value_type>(value);
        return next;
    }

private:
    template <class, class, class>
    friend class basic_problem;
    friend class hooks<basic_problem>;
    friend class model<basic_problem>;
    template <class, class>
    friend class resumable;

    using instance_type = Instance;
    using extras_type = Extras;
    static constexpr bool valued = !std::is_void_v<declared>;

    template <class Range>
    static std::vector<held> collect(Range&& range) {
        std::vector<held> states;
        for (auto&& state : std::forward<Range>(range)) {
            if constexpr (std::convertible_to<decltype((state)), held>) {
                states.push_back(state);
            } else {
                static_assert(!std::is_reference_v<Range>, "ramify: these states cannot be copied, so std::move them");
                states.push_back(std::move(state));  // NOLINT(bugprone-move-forwarding-reference)
            }
        }
        return states;
    }

    template <class Tag, class Payload>
    auto with(Payload payload) const {
        using next_type = basic_problem<S, Instance, extras<Tag, Payload, Extras>>;
        next_type next(start_, instance_, {std::move(payload), extras_});
        next.starts_ = starts_;
        if constexpr (std::same_as<typename next_type::result_type, result_type>) {
            next.incumbent_ = incumbent_;
            next.cutoff_ = cutoff_;
        } else if (incumbent_ || cutoff_) {
            throw error("call .values<T>() and .moves<T>() before .incumbent() and .cutoff()");
        }
        return next;
    }

    // What was known of solutions is left behind with the old starts.
    basic_problem from(S start) const { return {std::move(start), instance_, extras_}; }

    [[nodiscard]] std::span<const held> all_starts() const {
        return starts_.empty() ? std::span<const held>(&start_, 1) : std::span<const held>(starts_);
    }

    held start_;  // apart from `starts_`, so that the usual problem allocates nothing
    std::vector<held> starts_;
    std::shared_ptr<const Instance> instance_;
    std::shared_ptr<const result_type> incumbent_;
    std::optional<value_type> cutoff_;
    [[no_unique_address]] Extras extras_;
};

template <class T>
struct as_problem : std::type_identity<basic_problem<T, no_instance, no_extras>> {};
template <class S, class Instance, class Extras>
struct as_problem<basic_problem<S, Instance, Extras>> : std::type_identity<basic_problem<S, Instance, Extras>> {};

// A bare state is a problem.
template <class T>
using problem_t = typename as_problem<std::remove_cvref_t<T>>::type;

}  // namespace detail

// The type of problem(state) or problem(state, instance).
template <class S, class Instance = detail::no_instance>
using problem_for = detail::basic_problem<S, std::remove_cvref_t<Instance>, detail::no_extras>;

// Given a problem, returns it.
template <std::move_constructible S>
detail::problem_t<S> problem(S start) {
    if constexpr (std::same_as<S, detail::problem_t<S>>) {
        return start;
    } else {
        return {std::move(start), nullptr};
    }
}

// `instance` goes first to each hook that asks for it. A temporary is kept alive; anything else is only referred to.
template <std::move_constructible S, class Instance>
auto problem(S start, Instance&& instance) {
    using plain = std::remove_cvref_t<Instance>;
    using made = problem_for<S, plain>;
    if constexpr (std::is_lvalue_reference_v<Instance>) {
        return made(std::move(start), {std::shared_ptr<void>(), std::addressof(instance)});
    } else {
        return made(std::move(start), std::make_shared<const plain>(std::forward<Instance>(instance)));
    }
}

// What the drivers return for a problem or a bare state.
template <class Problem>
using result_for = typename detail::problem_t<Problem>::result_type;

}  // namespace ramify
