// Runs one problem in several ways and compares the outcomes, for ablate and compare.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/model/traits.hpp>
#include <ramify/inspect/ablation.hpp>
#include <ramify/inspect/detail/problem_set.hpp>
#include <ramify/inspect/detail/rounding.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>
#include <string>
#include <vector>

namespace ramify::detail {

// A run with a pruning switched off might never end, so it has 1 s and 1 GiB unless it is given other limits.
inline options with_default_limits(options chosen) {
    const options none;
    if (chosen.time_limit == none.time_limit && chosen.node_limit == none.node_limit)
        chosen.time_limit = std::chrono::seconds(1);
    if (chosen.memory_limit == none.memory_limit) chosen.memory_limit = std::size_t{1} << 30;
    return chosen;
}

template <class Driver>
auto with_settings(const Driver& driver, const typename Driver::settings& own) {
    return [driver, own](const auto& problem, const options& chosen, const auto&... on_better) {
        return driver(problem, own, chosen, on_better...);
    };
}

// Adds up measure(problem) over one problem or a range of them.
template <class Problems>
auto sum_over(const Problems& problems, auto measure) {
    if constexpr (ProblemRange<Problems>) {
        decltype(measure(*std::ranges::begin(problems))) total;
        for (const auto& problem : problems) total += measure(problem);
        return total;
    } else {
        return measure(problems);
    }
}

template <class Driver, class Problem, class Result, class Callback>
concept TakesCallback = std::same_as<Result, result_for<Problem>> &&
                        std::invocable<const Driver&, const Problem&, const options&, Callback&>;

template <class Problem, class Result, class Ablation = ablation>
class trial {
    using facts = traits<problem_t<Problem>>;
    using value = typename facts::value;

public:
    static constexpr bool has_dominance = facts::has_dominance;

    explicit trial(const Problem& problem) : problem_(problem) {}

    // Adds a row, and returns the statistics of its search.
    template <class Driver>
    stats run(std::string label, const Driver& driver, const options& chosen) {
        typename Ablation::run one;
        const Result result = search(driver, chosen, one.improvements);
        const stats& counts = result.stats;
        const bool finished = result.stopped == stopped::finished;
        bool solved = finished;
        one.seconds = counts.seconds;
        if constexpr (explores) {
            values_.emplace_back();
        } else {
            values_.push_back(result.value);
            one.value = to_double(result.value);
            one.bound = to_double(result.bound);
            one.status = result.status;
            solved = result.status == status::optimal || result.status == status::infeasible;
            if (result.value) one.seconds_to_best = std::min(last_improvement_.value_or(one.seconds), one.seconds);
            if (one.value && one.improvements.empty()) one.improvements.push_back({one.seconds, *one.value});
        }
        if (finished && !first_answer_) first_answer_.emplace(answer_of(result));
        auto& row = measured_.rows.emplace_back();
        row = {std::move(label), counts.prunings, counts.expanded, counts.generated, counts.seconds, counts.peak_bytes};
        if (!has_dominance) row.prunings.pop_back();
        row.changed = finished && differ(*first_answer_, answer_of(result));
        row.limited = !finished && result.stopped != stopped::gap;
        row.solved = solved;
        row.runs.push_back(std::move(one));
        return counts;
    }

    Ablation finish() {
        std::optional<value> best;
        for (const auto& each : values_) best = beats(each, best) ? each : best;
        for (std::size_t i = 0; i < values_.size(); ++i) {
            measured_.rows[i].better = beats(values_[i], values_[0]);
            measured_.rows[i].worse = beats(values_[0], values_[i]);
            const bool unanswered = !explores && !values_[i] && measured_.rows[i].solved == 0;
            measured_.rows[i].mean_gap =
                unanswered || beats(best, values_[i]) ? gap(to_double(values_[i]), to_double(best)) : 0;
        }
        return std::move(measured_);
    }

private:
    static constexpr bool explores = requires(Result result) { result.layers; };

    static const auto& answer_of(const Result& result) {
        if constexpr (explores) {
            return result.layers;
        } else {
            return result.value;
        }
    }
    using answer = std::conditional_t<explores, std::vector<std::size_t>, std::optional<value>>;

    static bool differ(const answer& a, const answer& b) {
        if constexpr (explores) {
            return a != b;
        } else {
            return beats(a, b) || beats(b, a);
        }
    }

    // Any solution beats none.
    static bool beats(const std::optional<value>& a, const std::optional<value>& b) {
        return a && (!b || (facts::maximising ? clearly_less(*b, *a) : clearly_less(*a, *b)));
    }

    // The primal gap of a worse value. It is 1 without a number, or if the signs differ.
    static double gap(std::optional<double> own, std::optional<double> best) {
        if (!own || !best || *own * *best <= 0) return 1;
        return std::abs(*own - *best) / std::max(std::abs(*own), std::abs(*best));
    }

    // Only a driver that takes a callback can tell when it found its solutions.
    template <class Driver>
    Result search(const Driver& driver, const options& chosen, [[maybe_unused]] auto& improvements) {
        last_improvement_.reset();
        const auto note = [&](const auto& better) {
            last_improvement_ = better.stats.seconds;
            if (const auto number = to_double(better.value)) improvements.push_back({better.stats.seconds, *number});
        };
        if constexpr (TakesCallback<Driver, Problem, Result, decltype(note)>) {
            return driver(problem_, chosen, note);
        } else {
            return driver(problem_, chosen);
        }
    }

    const Problem& problem_;
    Ablation measured_{.problems = 1};
    std::vector<std::optional<value>> values_;  // by row
    std::optional<answer> first_answer_;        // of the first row that finished
    std::optional<double> last_improvement_;    // seconds
};

}  // namespace ramify::detail
