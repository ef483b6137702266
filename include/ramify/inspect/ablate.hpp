// Measures what each pruning saves, and whether it changes the answer.
#pragma once

#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/model/traits.hpp>
#include <ramify/inspect/ablation.hpp>
#include <ramify/inspect/detail/rounding.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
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

// The part of an ablation that is the same for every driver and problem.
template <class Ablation = ablation>
class ablator {
public:
    using row = typename Ablation::row;
    // Runs one problem. Later runs are compared with the first that finished.
    using runner = std::function<row(const options&)>;

    ablator(ablate_settings settings, options limits) : settings_(std::move(settings)), limits_(std::move(limits)) {
        const options none;
        if (limits_.time_limit == none.time_limit && limits_.node_limit == none.node_limit)
            limits_.time_limit = std::chrono::seconds(1);
        if (limits_.memory_limit == none.memory_limit) limits_.memory_limit = std::size_t{1} << 30;
    }

    static row row_of(const stats& counted, stopped why, bool changed) {
        return {"",
                counted.prunings,
                counted.expanded,
                counted.generated,
                counted.seconds,
                counted.peak_bytes,
                changed,
                why != stopped::finished && why != stopped::gap};
    }

    // Without dominates(), `dominance` has nothing to do and is left out.
    Ablation measure(const runner& run, bool has_dominance) {
        Ablation measured{1, {run(limits_)}};
        measured.rows.front().label = limits_.with.empty() && limits_.without.empty() ? "default" : "as chosen";
        if (runs_.empty()) plan(measured.rows.front().prunings, has_dominance);
        for (const subset& each : runs_) {
            measured.rows.push_back(run(each.chosen));
            measured.rows.back().label = each.label;
        }
        for (row& each : measured.rows) {
            if (!has_dominance) each.prunings.pop_back();
        }
        return measured;
    }

private:
    using names = std::vector<std::string>;
    static constexpr std::size_t most_for_all_subsets = 12;

    struct subset {
        std::string label;
        options chosen;
    };

    static bool has(const names& some, std::string_view name) {
        return std::find(some.begin(), some.end(), name) != some.end();
    }

    void plan(std::vector<stats::pruning> table, bool has_dominance) {
        usual_ = std::move(table);
        for (const std::string& name : settings_.among) find_pruning(usual_, name);
        for (const stats::pruning& each : usual_) {
            const bool idle = &each == &usual_.back() && !has_dominance;
            if (settings_.among.empty() ? !idle : has(settings_.among, each.name)) varied_.emplace_back(each.name);
        }
        if (!settings_.only_subsets.empty()) {
            for (const names& on : settings_.only_subsets) add(on);
        } else if (settings_.subsets == subsets::each_switched) {
            for (const std::string& name : varied_) add_switched(name);
        } else if (settings_.subsets == subsets::each_alone) {
            add({});
            for (const std::string& name : varied_) add({name});
        } else {
            add_all();
        }
    }

    void add_switched(const std::string& switched) {
        names on;
        for (const std::string& name : varied_) {
            if (find_pruning(usual_, name).on != (name == switched)) on.push_back(name);
        }
        add(on);
        runs_.back().label = joined({has(on, switched) ? "with " : "without ", switched});
    }

    void add_all() {
        if (varied_.size() > most_for_all_subsets)
            fail("all subsets of over 12 prunings are too many: name some in `among`");
        for (std::size_t bits = 0; bits < std::size_t{1} << varied_.size(); ++bits) {
            names on;
            for (std::size_t i = 0; i < varied_.size(); ++i) {
                if ((bits >> i & 1) != 0) on.push_back(varied_[i]);
            }
            add(on);
        }
    }

    void add(const names& on) {
        subset made{on.empty() ? "none" : on.size() == 1 ? "only " : "", limits_};
        for (const std::string& name : on)
            made.label.append(&name == &on.front() ? "" : " + ").append(find_pruning(usual_, name).name);
        made.chosen.with.clear();
        made.chosen.without.clear();
        for (const stats::pruning& each : usual_) {
            const bool wanted = has(on, each.name) || (each.on && !has(varied_, each.name));
            (wanted ? made.chosen.with : made.chosen.without).emplace_back(each.name);
        }
        runs_.push_back(std::move(made));
    }

    ablate_settings settings_;
    options limits_;
    std::vector<stats::pruning> usual_;
    names varied_;
    std::vector<subset> runs_;
};

// A search's answer is its value, and an exploration's is its layers.
template <class Result>
const auto& answer_of(const Result& result) {
    if constexpr (requires { result.layers; }) {
        return result.layers;
    } else {
        return result.value;
    }
}

template <class V>
bool answers_differ(const std::optional<V>& a, const std::optional<V>& b) {
    return a && b ? clearly_differ(*a, *b) : a || b;
}
inline bool answers_differ(const std::vector<std::size_t>& a, const std::vector<std::size_t>& b) { return a != b; }

template <class Driver, class Problem>
auto ablate_one(auto& runs, const Driver& driver, const Problem& problem) {
    std::optional<std::remove_cvref_t<decltype(answer_of(driver(problem, options{})))>> expected;
    const auto run = [&](const options& chosen) {
        const auto result = driver(problem, chosen);
        const bool finished = result.stopped == stopped::finished;
        if (finished && !expected) expected.emplace(answer_of(result));
        return runs.row_of(result.stats, result.stopped, finished && answers_differ(*expected, answer_of(result)));
    };
    return runs.measure(run, traits<problem_t<Problem>>::has_dominance);
}

// A state may be a range too, but then it makes edges.
template <class T>
concept ProblemSet = std::ranges::forward_range<const T> && !MakesEdges<T>;

}  // namespace detail

// Runs a problem, or each of a range of them, under subsets of its prunings. `driver` is a driver, or any function of
// (problem, options) that returns what one does. The limits hold for each run, and are 1 s and 1 GiB unless given.
//
//     std::cout << ramify::ablate(ramify::astar, problems, {.subsets = ramify::subsets::each_alone});
template <std::copy_constructible Driver, std::copy_constructible Problems>
[[nodiscard]] ablation ablate(Driver driver, const Problems& problems, const ablate_settings& settings = {},
                              const options& chosen = {}) {
    detail::ablator runs(settings, chosen);
    if constexpr (detail::ProblemSet<Problems>) {
        ablation total;
        for (const auto& problem : problems) total += detail::ablate_one(runs, driver, problem);
        return total;
    } else {
        return detail::ablate_one(runs, driver, problems);
    }
}

// The same with only options. Their type is a template parameter only to make this the second choice for a bare {}.
template <std::copy_constructible Driver, std::copy_constructible Problems, std::same_as<options> Options = options>
[[nodiscard]] ablation ablate(Driver driver, const Problems& problems, const Options& chosen) {
    return ablate(std::move(driver), problems, ablate_settings{}, chosen);
}

// The same with the driver's own settings.
template <std::copy_constructible Driver, std::copy_constructible Problems>
[[nodiscard]] ablation ablate(Driver driver, const Problems& problems, const typename Driver::settings& own,
                              const ablate_settings& settings, const options& chosen) {
    const auto set = [&](const auto& problem, const options& limits) { return driver(problem, own, limits); };
    return ablate(set, problems, settings, chosen);
}

}  // namespace ramify
