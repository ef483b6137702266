// Tests a model's hooks and prunings against searches that do not rely on them. To read how, start at
// detail/auditor.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ramify/inspect/audit_report.hpp>
#include <ramify/inspect/detail/auditor.hpp>
#include <ramify/inspect/detail/erased_model_impl.hpp>
#include <ramify/inspect/detail/problem_set.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

namespace ramify {

struct audit_settings {
    std::uint64_t work = 12'000'000;  // about how many edges to look at; the default takes a second or a few
    std::uint64_t seed = 1;
};

namespace detail {

// Audits problems one after the other, and keeps the smallest finding about each rule.
template <class Problem>
class audit_series {
    using value = typename Problem::value_type;
    using report_type = audit_report<typename Problem::state_type, value, typename Problem::move_type>;

public:
    report_type report{.checked = {.solved = true, .exhaustive = true, .problems = 0}};

    audit_series(const audit_settings& settings, const options& chosen) : settings_(settings), limits_(chosen) {}

    // Returns the work that it took.
    std::uint64_t add(Problem problem, std::uint64_t work, std::optional<std::uint64_t> number = {}) {
        erased_model_impl<Problem> model(std::move(problem));
        audit_context<value> context(model, limits_, settings_.seed);
        for (auto& each : auditor<value>(context, report.checked).run(work)) keep(model, each, number);
        return context.work;
    }

    // They share the work of five audits, but none gets more than one audit's.
    void add_range(const auto& problems) {
        const auto count = static_cast<std::uint64_t>(std::ranges::distance(problems));
        if (count == 0) fail("audit was given no problems");
        const std::uint64_t each = std::max(settings_.work / (1 + (count - 1) / 5), least_work());
        std::uint64_t index = 0;
        for (auto next = std::ranges::begin(problems); index < count && !stopped(); ++next)
            add(ramify::problem(*next), each, index++);
    }

    // The smallest counterexample is most likely in one of many small problems, so each gets little work at first. It
    // gets eight times as much in each round, until something is found.
    void add_generated(auto& generate) {
        std::uint64_t seed = settings_.seed;
        std::uint64_t each = least_work();
        for (unsigned round = 0; round < rounds; ++round, each *= report.findings.empty() ? 8 : 1) {
            for (std::uint64_t spent = 0; spent / 2 <= settings_.work && !stopped(); ++seed)
                spent += work_to_set_up + add(ramify::problem(std::invoke(generate, seed)), each, seed);
        }
        report.checked.exhaustive = false;
    }

private:
    static constexpr unsigned rounds = 5;
    static constexpr std::uint64_t work_to_set_up = 100;

    [[nodiscard]] std::uint64_t least_work() const { return settings_.work / 4096 + 1; }
    [[nodiscard]] bool stopped() const { return report.checked.stopped != ramify::stopped::finished; }

    void keep(erased_model_impl<Problem>& model, erased_finding<value>& each, std::optional<std::uint64_t> number) {
        auto& all = report.findings;
        auto found =
            std::ranges::find_if(all, [&](const auto& old) { return old.rule == each.rule && old.problem != number; });
        if (found == all.end()) {
            found = all.emplace(all.end());
        } else if (found->path.size() + found->onward.path.size() - 2 <= each.path.steps.size()) {
            return;
        }
        *found = {model.replay(each.path.prefix(each.depth))};
        found->rule = each.rule;
        found->with.assign(each.with.begin(), each.with.end());
        found->what = std::move(each.what);
        found->claimed = each.claimed;
        found->actual = each.actual;
        found->onward = model.replay(each.path, each.depth);
        if (each.rival) found->rival = model.replay(*each.rival);
        found->problem = number;
    }

    audit_settings settings_;
    audit_limits limits_;
};

}  // namespace detail

// Checks the hooks, and the prunings that the options leave on, in a problem, in a range of problems, or in those that
// a function makes of seeds. The same call gives the same report, unless it is stopped by the clock or the token.
//
//     CHECK(ramify::audit(problem, {.with = {"geode-first"}}));
template <std::move_constructible Problems>
[[nodiscard]] auto audit(Problems problems, const audit_settings& settings, const options& chosen) {
    using one = detail::problem_t<detail::element_problem_t<Problems>>;
    if constexpr (!detail::refusal_of<detail::inspect_requirements, one, true>().empty()) {
        return audit_report<typename one::state_type, typename one::value_type, typename one::move_type>{};
    } else {
        detail::audit_series<one> series(settings, chosen);
        if constexpr (detail::ProblemRange<Problems>) {
            series.add_range(problems);
        } else if constexpr (detail::ProblemGenerator<Problems>) {
            series.add_generated(problems);
        } else {
            series.add(ramify::problem(std::move(problems)), settings.work);
        }
        return std::move(series.report);
    }
}

template <std::move_constructible Problems>
[[nodiscard]] auto audit(Problems problems, const options& chosen = {}) {
    return audit(std::move(problems), audit_settings{}, chosen);
}

// The settings' type is a template parameter only so that a bare {} chooses the overload above.
template <std::move_constructible Problems, std::same_as<audit_settings> Settings = audit_settings>
[[nodiscard]] auto audit(Problems problems, const Settings& settings) {
    return audit(std::move(problems), settings, options{});
}

}  // namespace ramify
