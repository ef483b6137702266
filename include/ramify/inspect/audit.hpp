// Tests a model's hooks and prunings against searches that do not rely on them. To read how, start at
// detail/auditor.hpp.
#pragma once

#include <ramify/inspect/audit_report.hpp>
#include <ramify/inspect/detail/auditor.hpp>
#include <ramify/inspect/detail/erased_model_impl.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

namespace ramify {

struct audit_settings {
    std::uint64_t work = 12'000'000;  // about how many edges to look at; the default takes a second or a few
    std::uint64_t seed = 1;
};

// Checks the hooks, and the prunings that the options leave on. The same call gives the same report, unless it is
// stopped by the clock or the token.
//
//     CHECK(ramify::audit(problem, {.with = {"geode-first"}}));
template <std::move_constructible Problem>
[[nodiscard]] auto audit(Problem problem, const audit_settings& settings, const options& chosen) {
    using problem_type = detail::problem_t<Problem>;
    using value = typename problem_type::value_type;
    audit_report<typename problem_type::state_type, value, typename problem_type::move_type> report;
    if constexpr (detail::refusal_of<detail::inspect_requirements, problem_type, true>().empty()) {
        detail::erased_model_impl<problem_type> model(ramify::problem(std::move(problem)));
        for (auto& each : detail::auditor<value>(model, chosen, settings.seed, report.checked).run(settings.work)) {
            auto& found = report.findings.emplace_back();
            static_cast<decltype(found.onward)&>(found) = model.replay(each.path.prefix(each.depth));
            found.rule = each.rule;
            found.with.assign(each.with.begin(), each.with.end());
            found.what = std::move(each.what);
            found.claimed = each.claimed;
            found.actual = each.actual;
            found.onward = model.replay(each.path, each.depth);
            if (each.rival) found.rival = model.replay(*each.rival);
        }
    }
    return report;
}

template <std::move_constructible Problem>
[[nodiscard]] auto audit(Problem problem, const options& chosen = {}) {
    return audit(std::move(problem), audit_settings{}, chosen);
}

// The settings' type is a template parameter only so that a bare {} chooses the overload above.
template <std::move_constructible Problem, std::same_as<audit_settings> Settings = audit_settings>
[[nodiscard]] auto audit(Problem problem, const Settings& settings) {
    return audit(std::move(problem), settings, options{});
}

}  // namespace ramify
