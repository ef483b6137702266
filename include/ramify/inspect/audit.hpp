// Tests what a model claims against searches that take none of it on trust.
#pragma once

#include <ramify/detail/model/checks.hpp>
#include <ramify/inspect/audit_report.hpp>
#include <ramify/inspect/detail/auditor.hpp>
#include <ramify/inspect/detail/specimen.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <concepts>
#include <cstdint>
#include <utility>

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
    using made = detail::problem_t<Problem>;
    using value = typename made::value_type;
    audit_report<typename made::state_type, value, typename made::move_type> report;
    if constexpr (detail::refusal_of<detail::inspector, made, true>().empty()) {
        detail::specimen<made> model(ramify::problem(std::move(problem)));
        for (auto& each : detail::auditor<value>(model, chosen, settings.seed).run(settings.work, report.checked)) {
            auto& found = report.findings.emplace_back();
            static_cast<decltype(found.onward)&>(found) = model.play(each.way.first(each.moves));
            found.rule = each.rule;
            found.with.assign(each.with.begin(), each.with.end());
            found.what = std::move(each.what);
            found.claimed = each.claimed;
            found.actual = each.actual;
            found.onward = model.play(each.way, each.moves);
            if (each.rival) found.rival = model.play(*each.rival);
        }
    }
    return report;
}

template <std::move_constructible Problem>
[[nodiscard]] auto audit(Problem problem, const options& chosen = {}) {
    return audit(std::move(problem), audit_settings{}, chosen);
}

// The settings' type is a template parameter only to make this the second choice for a bare {}.
template <std::move_constructible Problem, std::same_as<audit_settings> Settings = audit_settings>
[[nodiscard]] auto audit(Problem problem, const Settings& settings) {
    return audit(std::move(problem), settings, options{});
}

}  // namespace ramify
