// What ablate or compare measured, and the forms in which it prints.
#pragma once

#include <optional>
#include <ramify/detail/platform/floating.hpp>
#include <ramify/error.hpp>
#include <ramify/inspect/detail/bar_chart.hpp>
#include <ramify/inspect/detail/step_chart.hpp>
#include <ramify/inspect/detail/text_table.hpp>
#include <ramify/result.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace ramify {

namespace detail {

// One search of one problem. `value` and `bound` stay empty for values that are not plain numbers.
struct measured_run {
    std::optional<double> value{};
    std::optional<double> bound{};
    ramify::status status = ramify::status::unknown;
    double seconds = 0;
    double seconds_to_best = 0;
    std::vector<timed_value> improvements{};  // each better solution
};

inline constexpr const char* different_subsets = "ablations of different subsets cannot be added";

// One subset of the prunings, or one driver, over all the problems.
struct measured_row {
    std::string label{};
    std::vector<stats::pruning> prunings{};  // which were on, and their hits
    std::uint64_t expanded = 0;
    std::uint64_t generated = 0;
    double seconds = 0;
    std::size_t peak_bytes = 0;  // of the largest run
    std::size_t changed = 0;     // problems on which its answer is not that of the first row that finished
    std::size_t limited = 0;     // problems on which it was stopped, so that its true figures are higher
    std::size_t solved = 0;      // problems on which it proved the optimum, or that there is no solution
    std::size_t better = 0;      // problems on which its solution is better than the first row's
    std::size_t worse = 0;
    double mean_gap = 0;               // to the best value of any row, from 0 to 1
    std::vector<measured_run> runs{};  // one for each problem

    measured_row& operator+=(const measured_row& other) {
        if (label != other.label || prunings.size() != other.prunings.size()) throw error(different_subsets);
        for (std::size_t i = 0; i < prunings.size(); ++i) prunings[i].hits += other.prunings[i].hits;
        expanded += other.expanded;
        generated += other.generated;
        seconds += other.seconds;
        peak_bytes = std::max(peak_bytes, other.peak_bytes);
        changed += other.changed;
        limited += other.limited;
        solved += other.solved;
        better += other.better;
        worse += other.worse;
        const std::size_t total = std::max<std::size_t>(runs.size() + other.runs.size(), 1);
        mean_gap += (other.mean_gap - mean_gap) * static_cast<double>(other.runs.size()) / static_cast<double>(total);
        runs.insert(runs.end(), other.runs.begin(), other.runs.end());
        return *this;
    }
};

// This and its helpers are templates only so that a program that does not use them does not compile them.
template <class = void>
struct basic_ablation {
    using run = measured_run;
    using row = measured_row;

    std::size_t problems = 0;
    std::vector<row> rows{};                // the first has the prunings as the options leave them
    std::string_view heading = "prunings";  // of the labels

    // Adds the measurements of the same subsets on other problems.
    basic_ablation& operator+=(const basic_ablation& other) {
        if (problems == 0) return *this = other;
        if (this == &other) return *this += basic_ablation(other);
        if (other.problems > 0 && rows.size() != other.rows.size()) throw error(different_subsets);
        for (std::size_t i = 0; i < other.rows.size(); ++i) rows[i] += other.rows[i];
        problems += other.problems;
        return *this;
    }

    [[nodiscard]] std::string table() const { return aligned_text(cells_for_people()); }
    [[nodiscard]] std::string markdown() const { return markdown_text(cells_for_people()); }
    [[nodiscard]] std::string csv() const { return csv_text(exact_cells()); }

    // The whole object is on one line.
    [[nodiscard]] std::string json() const {
        const std::string text = listed(rows, ",", [](const row& each) { return json_of(each); });
        return joined({"{\"problems\":", std::to_string(problems), ",\"rows\":[", text, "]}\n"});
    }

    // A bar chart of expansions on a log scale, as a self-contained file.
    [[nodiscard]] std::string svg(std::string_view title = {}) const {
        std::vector<chart_bar> bars;
        for (const row& each : rows) {
            std::string note = joined({with_commas(each.expanded), " in ", time_text(each.seconds)});
            if (each.changed > 0) note.append(", answer changed").append(on_how_many(each.changed));
            if (each.limited > 0) note.append(", hit the limit").append(on_how_many(each.limited));
            if (each.better > 0) note.append(", better").append(on_how_many(each.better));
            if (each.worse > 0) note.append(", worse").append(on_how_many(each.worse));
            if (each.mean_gap > 0) note.append(", gap ").append(percent_text(each.mean_gap));
            if (each.limited > 0) note.append(", solved ").append(std::to_string(each.solved));
            bars.push_back({each.label, static_cast<double>(each.expanded), note, each.changed > 0, each.limited > 0});
        }
        const std::string axis = joined({"states expanded on ", counted(problems, "problem"), " (log scale)"});
        if (title.empty()) title = heading == "prunings" ? "What each pruning saves" : "What each contender expands";
        return bar_chart(title, axis, bars).svg();
    }

    // The best value so far against time, on one of the problems, with a line for each row.
    [[nodiscard]] std::string anytime_svg(std::size_t problem = 0, std::string_view title = "Best value so far") const {
        if (problem >= problems) fail("anytime_svg was given the index of no problem");
        std::vector<chart_line> lines;
        for (const row& each : rows)
            lines.push_back({each.label, each.runs.at(problem).improvements, each.runs[problem].seconds});
        return step_chart(title, std::move(lines)).svg();
    }

    friend std::ostream& operator<<(std::ostream& out, const basic_ablation& measured) {
        return out << measured.table();
    }

private:
    [[nodiscard]] std::string on_how_many(std::size_t count) const {
        return problems == 1 ? "" : joined({" on ", std::to_string(count), " of ", std::to_string(problems)});
    }

    [[nodiscard]] text_table cells_for_people() const {
        const bool one = problems == 1;
        text_table all{{std::string(heading), "expanded", "x", "time", "memory", "changed", "limited", "solved",
                        "better", "worse", "gap", one ? "value" : "mean value", one ? "bound" : "mean bound",
                        "to best"}};
        for (const row& each : rows) all.push_back(rounded_figures(each));
        append_columns(all, hits(with_commas, "off"));
        return all;
    }

    // A cell about runs has an entry for each problem, with spaces between.
    [[nodiscard]] text_table exact_cells() const {
        text_table all{{std::string(heading), "expanded", "generated", "seconds", "peak_bytes", "changed", "limited"}};
        text_table quality{{"solved", "better", "worse", "mean_gap", "values", "bounds", "statuses", "run_seconds",
                            "seconds_to_best"}};
        for (const row& each : rows) {
            all.push_back(totals(each));
            quality.push_back(counts(each));
            for (std::size_t column = 0; column < 5; ++column)
                quality.back().push_back(
                    listed(each.runs, " ", [&](const run& one) { return figures(one, "none")[column]; }));
        }
        append_columns(all, hits([](std::uint64_t count) { return std::to_string(count); }, ""));
        append_columns(all, quality);
        return all;
    }

    // A column for each pruning that is on in some row.
    [[nodiscard]] text_table hits(auto count_text, const char* off) const {
        text_table columns(rows.size() + 1);
        for (std::size_t i = 0; !rows.empty() && i < rows.front().prunings.size(); ++i) {
            if (std::none_of(rows.begin(), rows.end(), [&](const row& each) { return each.prunings[i].on; })) continue;
            columns.front().emplace_back(rows.front().prunings[i].name);
            for (std::size_t r = 0; r < rows.size(); ++r)
                columns[r + 1].push_back(rows[r].prunings[i].on ? count_text(rows[r].prunings[i].hits) : off);
        }
        return columns;
    }

    [[nodiscard]] std::vector<std::string> rounded_figures(const row& each) const {
        const auto first = static_cast<double>(std::max<std::uint64_t>(rows.front().expanded, 1));
        const double ratio = static_cast<double>(each.expanded) / first;
        const std::string_view at_least = each.limited > 0 ? ">" : "";
        double to_best = 0;
        for (const run& one : each.runs) to_best += one.seconds_to_best;
        return {each.label,
                joined({at_least, with_commas(each.expanded)}),
                joined({at_least, number_text(ratio, std::chars_format::fixed, ratio < 100 ? 2 : 0)}),
                joined({at_least, time_text(each.seconds)}),
                size_text(each.peak_bytes),
                std::to_string(each.changed),
                std::to_string(each.limited),
                std::to_string(each.solved),
                std::to_string(each.better),
                std::to_string(each.worse),
                percent_text(each.mean_gap),
                mean_text(each, &run::value),
                mean_text(each, &run::bound),
                time_text(to_best)};
    }

    static std::string mean_text(const row& each, std::optional<double> run::* figure) {
        double sum = 0;
        for (const run& one : each.runs) {
            if (!(one.*figure)) return "none";
            sum += (one.*figure).value_or(0);
        }
        return number_text(sum / static_cast<double>(std::max<std::size_t>(each.runs.size(), 1)),
                           std::chars_format::general, 9);
    }

    static std::string seconds_text(double seconds) { return number_text(seconds, std::chars_format::fixed, 6); }

    static std::vector<std::string> totals(const row& each) {
        return {each.label,
                std::to_string(each.expanded),
                std::to_string(each.generated),
                seconds_text(each.seconds),
                std::to_string(each.peak_bytes),
                std::to_string(each.changed),
                std::to_string(each.limited)};
    }
    static std::vector<std::string> counts(const row& each) {
        return {std::to_string(each.solved), std::to_string(each.better), std::to_string(each.worse),
                number_text(each.mean_gap)};
    }
    static std::vector<std::string> figures(const run& one, const char* none) {
        const auto text = [&](const std::optional<double>& figure) {
            return figure && is_finite(*figure) ? number_text(*figure) : none;
        };
        return {text(one.value), text(one.bound), std::string(to_string(one.status)), seconds_text(one.seconds),
                seconds_text(one.seconds_to_best)};
    }

    static std::string json_of(const run& one) {
        std::vector<std::string> values = figures(one, "null");
        values[2] = json_string(values[2]);
        return joined({"{", json_members({"value", "bound", "status", "seconds", "seconds_to_best"}, values), "}"});
    }

    static std::string json_of(const row& each) {
        std::string hits;
        for (const stats::pruning& rule : each.prunings) {
            if (rule.on)
                hits += joined({hits.empty() ? "" : ",", json_string(rule.name), ":", std::to_string(rule.hits)});
        }
        std::vector<std::string> values = totals(each);
        values[0] = json_string(values[0]);
        return joined(
            {"{",
             json_members({"label", "expanded", "generated", "seconds", "peak_bytes", "changed", "limited"}, values),
             ",\"hits\":{", hits, "},", json_members({"solved", "better", "worse", "mean_gap"}, counts(each)),
             ",\"runs\":[", listed(each.runs, ",", [](const run& one) { return json_of(one); }), "]}"});
    }
};

}  // namespace detail

using ablation = detail::basic_ablation<>;

}  // namespace ramify
