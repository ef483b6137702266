#pragma once

#include <ramify/detail/driver.hpp>
#include <ramify/detail/session.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <concepts>
#include <memory>
#include <utility>

namespace ramify {

namespace detail {

template <class Spec, class Problem>
class resumable {
    using session_type = session<Spec, Problem>;

public:
    using settings = typename Spec::settings;
    using result_type = typename session_type::result_type;

    resumable(Problem problem, settings own)
        : session_(std::make_unique<session_type>(std::move(problem), std::move(own))) {}

    // Goes on from where the last call stopped. The result is overwritten by the next call, so copy it to keep it.
    // (Not so the table of explore, which looks into this search even when copied.)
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
        run(chosen, std::move(on_better));
        return session_type::take_result(std::move(session_));
    }

    // Starts on another problem of the same type, keeping the memory.
    template <class Next>
        requires std::same_as<problem_t<Next>, Problem>
    void reset(Next next) {
        session_->reset(ramify::problem(std::move(next)));
    }

    template <class Next>
        requires std::same_as<problem_t<Next>, Problem>
    void reset(Next next, const settings& own) {
        reset(std::move(next));
        session_->settings() = own;
    }

private:
    std::unique_ptr<session_type> session_;  // its parts point at each other, so it stays where it is
};

}  // namespace detail

// A driver as an object that can stop, go on and be reset.
template <class Spec, std::move_constructible Problem>
[[nodiscard]] auto search(detail::driver<Spec> /*unused*/, Problem problem, typename Spec::settings own = {}) {
    using made = detail::problem_t<Problem>;
    if constexpr (detail::refusal_of<Spec, made, true>().empty()) {
        return detail::resumable<Spec, made>(ramify::problem(std::move(problem)), std::move(own));
    }
}

}  // namespace ramify
