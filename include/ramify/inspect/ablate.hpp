// Measures what each pruning saves, and whether it changes the answer.
#pragma once

#include <ramify/detail/model/switches.hpp>
#include <ramify/inspect/ablation.hpp>
#include <ramify/inspect/detail/trial.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <string>
#include <vector>

namespace ramify {

enum class subsets {
    each_switched,  // one pruning switched at a time: off if it is on, and on if it is off
    each_alone,     // none, and then one at a time
    all,
};

struct ablate_settings {
    ramify::subsets subsets = ramify::subsets::each_switched;
    // If given, these subsets instead: each names the prunings that are on.
    std::vector<std::vector<std::string>> only_subsets{};
    // If given, only these are switched, and the rest stay as they are.
    std::vector<std::string> among{};
};

namespace detail {

// Chooses the subsets of an ablation, as the options that switch each on.
class subset_list {
public:
    struct subset {
        std::string label;
        options chosen;
    };

    std::vector<subset> all;

    // `baseline` has the prunings as the options leave them.
    subset_list(const ablate_settings& settings, options limits, std::vector<stats::pruning> baseline,
                bool has_dominance)
        : limits_(std::move(limits)), baseline_(std::move(baseline)) {
        for (const std::string& name : settings.among) find_pruning(baseline_, name);
        for (const stats::pruning& each : baseline_) {
            const bool unused = &each == &baseline_.back() && !has_dominance;
            if (settings.among.empty() ? !unused : has(settings.among, each.name)) varied_.emplace_back(each.name);
        }
        if (!settings.only_subsets.empty()) {
            for (const names& on : settings.only_subsets) add(on);
        } else if (settings.subsets == subsets::each_switched) {
            for (const std::string& name : varied_) add_switched(name);
        } else if (settings.subsets == subsets::each_alone) {
            add({});
            for (const std::string& name : varied_) add({name});
        } else {
            add_all();
        }
    }

private:
    using names = std::vector<std::string>;
    static constexpr std::size_t max_for_all_subsets = 12;

    static bool has(const names& some, std::string_view name) { return std::ranges::find(some, name) != some.end(); }

    void add_switched(const std::string& switched) {
        names on;
        for (const std::string& name : varied_) {
            if (find_pruning(baseline_, name).on != (name == switched)) on.push_back(name);
        }
        add(on);
        all.back().label = joined({has(on, switched) ? "with " : "without ", switched});
    }

    void add_all() {
        if (varied_.size() > max_for_all_subsets)
            fail("all subsets of over 12 prunings are too many: name some in `among`");
        for (std::size_t bits = 0; bits < std::size_t{1} << varied_.size(); ++bits) {
            names on;
            for (std::size_t i = 0; i < varied_.size(); ++i) {
                if ((bits >> i & 1) != 0) on.push_back(varied_[i]);
            }
            add(on);
        }
    }

    // Adds a subset in which, of the varied prunings, only these are on.
    void add(const names& on) {
        subset added{on.empty() ? "none" : on.size() == 1 ? "only " : "", limits_};
        for (const std::string& name : on)
            added.label.append(&name == &on.front() ? "" : " + ").append(find_pruning(baseline_, name).name);
        added.chosen.with.clear();
        added.chosen.without.clear();
        for (const stats::pruning& each : baseline_) {
            const bool wanted = has(on, each.name) || (each.on && !has(varied_, each.name));
            (wanted ? added.chosen.with : added.chosen.without).emplace_back(each.name);
        }
        all.push_back(std::move(added));
    }

    options limits_;
    std::vector<stats::pruning> baseline_;
    names varied_;  // the prunings that are switched
};

}  // namespace detail

// Runs a problem, or each of a range of them, under subsets of its prunings. `driver` is a driver, or any function of
// (problem, options) that returns what one does. The limits hold for each run, and are 1 s and 1 GiB unless given.
//
//     std::cout << ramify::ablate(ramify::astar, problems, {.subsets = ramify::subsets::each_alone});
template <std::copy_constructible Driver, std::copy_constructible Problems>
[[nodiscard]] ablation ablate(Driver driver, const Problems& problems, const ablate_settings& settings = {},
                              const options& chosen = {}) {
    const options limits = detail::with_default_limits(chosen);
    return detail::sum_over(problems, [&]<class Problem>(const Problem& problem) {
        detail::trial<Problem, std::invoke_result_t<const Driver&, const Problem&, const options&>> trial(problem);
        const auto first =
            trial.run(limits.with.empty() && limits.without.empty() ? "default" : "as chosen", driver, limits);
        for (const auto& each : detail::subset_list(settings, limits, first.prunings, trial.has_dominance).all)
            trial.run(each.label, driver, each.chosen);
        return trial.finish();
    });
}

// The same with only options. Their type is a template parameter only so that a bare {} chooses the overload above.
template <std::copy_constructible Driver, std::copy_constructible Problems, std::same_as<options> Options = options>
[[nodiscard]] ablation ablate(Driver driver, const Problems& problems, const Options& chosen) {
    return ablate(std::move(driver), problems, ablate_settings{}, chosen);
}

// The same with the driver's own settings.
template <std::copy_constructible Driver, std::copy_constructible Problems>
[[nodiscard]] ablation ablate(Driver driver, const Problems& problems, const typename Driver::settings& own,
                              const ablate_settings& settings, const options& chosen) {
    return ablate(detail::with_settings(driver, own), problems, settings, chosen);
}

}  // namespace ramify
