// Sets drivers, or one driver's settings, against each other.
#pragma once

#include <functional>
#include <ramify/inspect/ablation.hpp>
#include <ramify/inspect/detail/trial.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>
#include <string>
#include <utility>
#include <vector>

namespace ramify {

// A row of compare: {name, driver} or {name, driver, settings}. The driver may also be any function of
// (problem, options) or (problem, options, callback) that returns what one does.
template <class Problem>
struct contender {
    using result_type = result_for<Problem>;
    using callback = std::function<void(const result_type&)>;

    std::string name;
    std::function<result_type(const Problem&, const options&, const callback&)> search;

    template <std::invocable<const Problem&, const options&> Driver>
    contender(std::string label, Driver driver) : name(std::move(label)) {
        search = [driver](const Problem& problem, const options& chosen, [[maybe_unused]] const callback& on_better) {
            if constexpr (detail::TakesCallback<Driver, Problem, result_type, const callback>) {
                return driver(problem, chosen, on_better);
            } else {
                return driver(problem, chosen);
            }
        };
    }

    template <class Driver>
    contender(std::string label, Driver driver, const typename Driver::settings& own)
        : contender(std::move(label), detail::with_settings(driver, own)) {}
};

// Runs a problem, or each of a range of them, with each contender. The limits are as for ablate.
//
//     std::cout << ramify::compare(problems, {{"astar", ramify::astar}, {"beam", ramify::beam, {.width = 100}}});
template <std::copy_constructible Problems, class Problem = detail::element_problem_t<Problems>>
[[nodiscard]] ablation compare(const Problems& problems,
                               const std::vector<contender<std::type_identity_t<Problem>>>& contenders,
                               const options& chosen = {}) {
    const options limits = detail::with_default_limits(chosen);
    ablation measured = detail::sum_over(problems, [&](const Problem& problem) {
        detail::trial<Problem, result_for<Problem>> trial(problem);
        for (const contender<Problem>& each : contenders) trial.run(each.name, each.search, limits);
        return trial.finish();
    });
    measured.heading = "contender";
    return measured;
}

}  // namespace ramify
