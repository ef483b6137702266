// Measures what each pruning saves, and whether it changes the answer.
#pragma once

#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/model/traits.hpp>
#include <ramify/inspect/ablation.hpp>
#include <ramify/inspect/detail/rounding.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <chrono>
#include <functional>
#include <optional>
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

// The part of an ablation that is the same for every driver and problem: it chooses the subsets and runs each.
template <class Ablation = ablation>
class ablator {
public:
    using row = typename Ablation::row;
    // Runs one problem with these options. It compares the answer with that of its first run that finished.
    using runner = std::function<row(const options&)>;

    ablator(ablate_settings settings, options limits) : settings_(std::move(settings)), limits_(std::move(limits)) {
        const options none;
        if (limits_.time_limit == none.time_limit && limits_.node_limit == none.node_limit)
            limits_.time_limit = std::chrono::seconds(1);
        if (limits_.memory_limit == none.memory_limit) limits_.memory_limit = std::size_t{1} << 30;
    }

    static row row_of(const stats& run, stopped why, bool changed) {
        const bool limited = why != stopped::finished && why != stopped::gap;
        return {"", run.prunings, run.expanded, run.generated, run.seconds, run.peak_bytes, changed, limited};
    }

    // `dominance`, the last pruning, is left out of the rows if the model has no hook for it.
    Ablation measure(const runner& run, bool has_dominance) {
        Ablation measured{1, {run(limits_)}};
        measured.rows.front().label = limits_.with.empty() && limits_.without.empty() ? "default" : "as chosen";
        if (subsets_.empty()) choose_subsets(measured.rows.front().prunings, has_dominance);
        for (const subset& each : subsets_) {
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
    static constexpr std::size_t max_for_all_subsets = 12;

    struct subset {
        std::string label;
        options chosen;
    };

    static bool has(const names& some, std::string_view name) { return std::ranges::find(some, name) != some.end(); }

    void choose_subsets(std::vector<stats::pruning> table, bool has_dominance) {
        baseline_ = std::move(table);
        for (const std::string& name : settings_.among) find_pruning(baseline_, name);
        for (const stats::pruning& each : baseline_) {
            const bool unused = &each == &baseline_.back() && !has_dominance;
            if (settings_.among.empty() ? !unused : has(settings_.among, each.name)) varied_.emplace_back(each.name);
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
            if (find_pruning(baseline_, name).on != (name == switched)) on.push_back(name);
        }
        add(on);
        subsets_.back().label = joined({has(on, switched) ? "with " : "without ", switched});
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
        subsets_.push_back(std::move(added));
    }

    ablate_settings settings_;
    options limits_;
    std::vector<stats::pruning> baseline_;  // the prunings as the options leave them
    names varied_;                          // those that are switched
    std::vector<subset> subsets_;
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
auto ablate_one(auto& shared, const Driver& driver, const Problem& problem) {
    std::optional<std::remove_cvref_t<decltype(answer_of(driver(problem, options{})))>> expected;
    const auto run = [&](const options& chosen) {
        const auto result = driver(problem, chosen);
        const bool finished = result.stopped == stopped::finished;
        if (finished && !expected) expected.emplace(answer_of(result));
        return shared.row_of(result.stats, result.stopped, finished && answers_differ(*expected, answer_of(result)));
    };
    return shared.measure(run, traits<problem_t<Problem>>::has_dominance);
}

// A range of problems. A state may be a range too, but it is told apart by its successors() or moves().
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
    detail::ablator shared(settings, chosen);
    if constexpr (detail::ProblemSet<Problems>) {
        ablation total;
        for (const auto& problem : problems) total += detail::ablate_one(shared, driver, problem);
        return total;
    } else {
        return detail::ablate_one(shared, driver, problems);
    }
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
    const auto set = [&](const auto& problem, const options& limits) { return driver(problem, own, limits); };
    return ablate(set, problems, settings, chosen);
}

}  // namespace ramify
