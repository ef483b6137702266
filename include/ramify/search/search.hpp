// A driver as an object that can stop, go on and be reset.
#pragma once

#include <ramify/detail/run/driver.hpp>
#include <ramify/detail/run/session.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

namespace ramify {

namespace detail {

template <class Spec, class Problem>
class resumable {
    using session_type = session<Spec, Problem>;
    using state = typename Problem::state_type;

public:
    using settings = typename Spec::settings;
    using result_type = typename session_type::result_type;

    template <class Given>
        requires std::same_as<problem_t<Given>, Problem>
    explicit resumable(Given given, settings own = {})
        : session_(std::make_unique<session_type>(ramify::problem(std::move(given)), std::move(own))) {}

    // Goes on from where the last call stopped. The result is overwritten by the next call, so copy it to keep it.
    // (Not so the table of explore and the lines of all_paths, which look into this search even when copied.)
    template <class F = no_callback>
    const result_type& run(const options& chosen = {}, F on_better = {}) & {
        return session_->run(chosen, as_callback<session_type>(on_better));
    }

    template <Callback<settings> F>
    const result_type& run(F on_better) & {
        return run({}, std::move(on_better));
    }

    template <class F = no_callback>
    result_type run(const options& chosen = {}, F on_better = {}) && {
        session_->run(chosen, as_callback<session_type>(on_better), true);
        return session_type::take_result(std::move(session_));
    }

    // Starts on another problem of the same type, keeping the memory.
    void reset(std::same_as<Problem> auto next) { session_->reset(std::move(next)); }

    // The same from another start, with the instance, hooks and targets that it had, but no incumbent or cutoff.
    void reset(state start) {
        const Problem* const last = session_->problem();
        if (last == nullptr) fail("the last reset ended in an exception: reset with a whole problem");
        reset(last->from(std::move(start)));
    }

    template <class Next = state>
    void reset(Next next, const settings& own) {
        reset(std::move(next));
        session_->settings() = own;
    }

private:
    std::unique_ptr<session_type> session_;  // its parts point at each other, so it stays where it is
};

}  // namespace detail

template <class Spec, std::move_constructible Problem>
[[nodiscard]] auto search(detail::driver<Spec> /*unused*/, Problem problem, typename Spec::settings own = {}) {
    using made = detail::problem_t<Problem>;
    if constexpr (detail::refusal_of<Spec, made, true>().empty()) {
        return detail::resumable<Spec, made>(ramify::problem(std::move(problem)), std::move(own));
    }
}

template <class Spec, std::move_constructible Problem, detail::BareK<typename Spec::settings> K>
[[nodiscard]] auto search(detail::driver<Spec> driver, Problem problem, K k) {
    return ramify::search(driver, std::move(problem), typename Spec::settings{static_cast<std::size_t>(k)});
}

// The type of search(Driver, problem), for a problem or a bare state.
template <auto Driver, class Problem>
using search_for = decltype(ramify::search(Driver, std::declval<Problem>()));

}  // namespace ramify
