// The calling forms that all drivers share. For a driver's `Spec`, see spec.hpp.
#pragma once

#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/run/misplaced_options.hpp>
#include <ramify/detail/run/session.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

namespace ramify::detail {

struct no_callback {};

// A number that stands for settings, as in k_best(problem, 3).
template <class Count, class Settings>
concept BareK = std::integral<Count> && requires { &Settings::k; };

// Neither settings nor options.
template <class F, class Settings>
concept Callback = !std::convertible_to<F, options> && !std::convertible_to<F, Settings> && !BareK<F, Settings>;

template <class Session, class F>
typename Session::callback as_callback([[maybe_unused]] F& on_better) {
    if constexpr (std::same_as<F, no_callback>) {
        return nullptr;
    } else {
        static_assert(Session::solves && std::invocable<F&, const typename Session::result_type&>,
                      "ramify: the last argument is a callback for better solutions, which takes (const auto& result); "
                      "an instance goes in ramify::problem(start, instance)");
        return [&on_better](const typename Session::result_type& better) { std::invoke(on_better, better); };
    }
}

// Makes a session for one call, and runs it.
template <class Spec>
struct session_runner {
    // A call without options does not pay, in compile time, for what only they can ask for.
    template <bool HasOptions, class Problem, class F>
    static auto solve(Problem problem, const typename Spec::settings& own, const options& chosen, F& on_better) {
        using made = problem_t<Problem>;
        using run = session<Spec, made>;
        if constexpr (!refusal_of<Spec, made, true>().empty()) {
            return typename made::result_type{};
        } else if constexpr (run::solves) {
            run search(ramify::problem(std::move(problem)), own);
            search.template run<HasOptions>(chosen, as_callback<run>(on_better), true);
            return search.take_result();
        } else {
            auto search = std::make_unique<run>(ramify::problem(std::move(problem)), own);
            search->template run<HasOptions>(chosen, as_callback<run>(on_better), true);
            return run::take_result(std::move(search));
        }
    }
};

template <class Spec, class Runner = session_runner<Spec>>
struct driver {
    using settings = typename Spec::settings;
    static constexpr std::string_view name = Spec::name;

    [[no_unique_address]] Runner own_runner{};  // public, so that a driver can be a template argument

    driver() = default;
    constexpr explicit driver(Runner own) : own_runner(own) {}

    // Why this driver cannot serve the problem, or nothing if it can.
    template <class Problem>
    static constexpr std::string_view refusal() {
        return refusal_of<Spec, problem_t<Problem>, false>();
    }

    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, const settings& own, const options& chosen, F on_better = {}) const {
        return runner().template solve<true>(std::move(problem), own, chosen, on_better);
    }

    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, const options& chosen, F on_better = {}) const {
        return (*this)(std::move(problem), settings{}, chosen, std::move(on_better));
    }

    // `volatile` only makes this the second choice, so that a bare {} means the options.
    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, const settings& own, F on_better = {}) const volatile {
        return runner().template solve<false>(std::move(problem), own, options{}, on_better);
    }

    template <std::move_constructible Problem, Callback<settings> F = no_callback>
    auto operator()(Problem problem, F on_better = {}) const {
        return runner().template solve<false>(std::move(problem), settings{}, options{}, on_better);
    }

    template <std::move_constructible Problem, BareK<settings> K>
    auto operator()(Problem problem, K k, const options& chosen) const {
        return (*this)(std::move(problem), settings{static_cast<std::size_t>(k)}, chosen);
    }

    template <std::move_constructible Problem, BareK<settings> K>
    auto operator()(Problem problem, K k) const {
        return (*this)(std::move(problem), settings{static_cast<std::size_t>(k)});
    }

    // What is left are mistakes.
    auto operator()(any_argument /*problem*/, const untyped_options& /*unused*/, any_callback /*callback*/ = {}) const
        volatile {
        refuse_untyped_options<Spec>();
    }
    auto operator()(any_argument /*problem*/, const settings& /*unused*/, const untyped_options& /*unused*/,
                    any_callback /*callback*/ = {}) const volatile {
        refuse_untyped_options<Spec>();
    }
    template <class Never = void>
    auto operator()(any_argument /*problem*/, const settings_and_options& /*unused*/,
                    any_callback /*callback*/ = {}) const volatile {
        static_assert(!std::is_void_v<Never>,
                      "ramify: a driver's own settings and the options go in separate braces, as in beam(problem, "
                      "{.width = 100}, {.time_limit = 1s})");
    }
    template <class Never = void>
    auto operator()(any_argument /*problem*/, const untyped_options& /*unused*/, const settings& /*unused*/,
                    any_callback /*callback*/ = {}) const volatile {
        static_assert(!std::is_void_v<Never>,
                      "ramify: a driver's own settings come before the options, as in beam(problem, {.width = 100}, "
                      "{.time_limit = 1s})");
    }

private:
    [[nodiscard]] const Runner& runner() const volatile { return const_cast<const Runner&>(own_runner); }
};

}  // namespace ramify::detail
