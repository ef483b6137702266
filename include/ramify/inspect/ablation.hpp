// What an ablation measured, and the forms in which it prints.
#pragma once

#include <ramify/error.hpp>
#include <ramify/inspect/detail/chart.hpp>
#include <ramify/inspect/detail/text_table.hpp>
#include <ramify/result.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace ramify {

namespace detail {

// This and its helpers are templates only so that a program that does not use them does not compile them.
template <class = void>
struct basic_ablation {
    // One subset of the prunings, over all the problems.
    struct row {
        std::string label{};
        std::vector<stats::pruning> prunings{};  // which were on, and their hits
        std::uint64_t expanded = 0;
        std::uint64_t generated = 0;
        double seconds = 0;
        std::size_t peak_bytes = 0;  // of the largest run
        std::size_t changed = 0;     // problems on which its answer is not that of the first row that finished
        std::size_t limited = 0;     // problems on which it was stopped, so that its true figures are higher

        row& operator+=(const row& other) {
            if (label != other.label || prunings.size() != other.prunings.size()) throw error(different_subsets);
            for (std::size_t i = 0; i < prunings.size(); ++i) prunings[i].hits += other.prunings[i].hits;
            expanded += other.expanded;
            generated += other.generated;
            seconds += other.seconds;
            peak_bytes = std::max(peak_bytes, other.peak_bytes);
            changed += other.changed;
            limited += other.limited;
            return *this;
        }
    };

    std::size_t problems = 0;
    std::vector<row> rows{};  // the first has the prunings as the options leave them

    // Adds the measurements of the same subsets on other problems.
    basic_ablation& operator+=(const basic_ablation& other) {
        if (problems == 0) return *this = other;
        if (other.problems > 0 && rows.size() != other.rows.size()) throw error(different_subsets);
        for (std::size_t i = 0; i < other.rows.size(); ++i) rows[i] += other.rows[i];
        problems += other.problems;
        return *this;
    }

    [[nodiscard]] std::string table() const { return aligned_text(cells(true)); }
    [[nodiscard]] std::string markdown() const { return markdown_text(cells(true)); }
    [[nodiscard]] std::string csv() const { return csv_text(cells(false)); }

    // The whole object is on one line.
    [[nodiscard]] std::string json() const {
        std::string text;
        for (const row& each : rows) text.append(text.empty() ? "" : ",").append(json_of(each));
        return joined({"{\"problems\":", std::to_string(problems), ",\"rows\":[", text, "]}\n"});
    }

    // A bar chart of expansions on a log scale, as a self-contained file.
    [[nodiscard]] std::string svg(std::string_view title = "What each pruning saves") const {
        std::vector<chart_bar> bars;
        for (const row& each : rows) {
            std::string note = joined({with_commas(each.expanded), " in ", time_text(each.seconds)});
            if (each.changed > 0) note.append(", answer changed").append(on_how_many(each.changed));
            if (each.limited > 0) note.append(", hit the limit").append(on_how_many(each.limited));
            bars.push_back({each.label, static_cast<double>(each.expanded), note, each.changed > 0, each.limited > 0});
        }
        const std::string axis = joined({"states expanded on ", counted(problems, "problem"), " (log scale)"});
        return bar_chart(title, axis, bars).svg();
    }

    friend std::ostream& operator<<(std::ostream& out, const basic_ablation& measured) {
        return out << measured.table();
    }

private:
    static constexpr const char* different_subsets = "ablations of different subsets cannot be added";

    [[nodiscard]] std::string on_how_many(std::size_t count) const {
        return problems == 1 ? "" : joined({" on ", std::to_string(count), " of ", std::to_string(problems)});
    }

    // After the totals comes a column of hits for each pruning that is on in some row.
    [[nodiscard]] text_table cells(bool rounded) const {
        text_table all{{"prunings", "expanded", "generated", "seconds", "peak_bytes", "changed", "limited"}};
        if (rounded) all = {{"prunings", "expanded", "x", "time", "memory", "changed", "limited"}};
        for (const row& each : rows) all.push_back(rounded ? rounded_figures(each) : exact_figures(each));
        for (std::size_t i = 0; !rows.empty() && i < rows.front().prunings.size(); ++i) {
            if (std::none_of(rows.begin(), rows.end(), [&](const row& each) { return each.prunings[i].on; })) continue;
            all.front().emplace_back(rows.front().prunings[i].name);
            for (std::size_t r = 0; r < rows.size(); ++r) {
                const stats::pruning& rule = rows[r].prunings[i];
                const std::string hits = rounded ? with_commas(rule.hits) : std::to_string(rule.hits);
                all[r + 1].push_back(rule.on ? hits : rounded ? "off" : "");
            }
        }
        return all;
    }

    [[nodiscard]] std::vector<std::string> rounded_figures(const row& each) const {
        const auto first = static_cast<double>(std::max<std::uint64_t>(rows.front().expanded, 1));
        const double ratio = static_cast<double>(each.expanded) / first;
        const std::string_view at_least = each.limited > 0 ? ">" : "";
        return {each.label,
                joined({at_least, with_commas(each.expanded)}),
                joined({at_least, number_text(ratio, std::chars_format::fixed, ratio < 100 ? 2 : 0)}),
                joined({at_least, time_text(each.seconds)}),
                size_text(each.peak_bytes),
                std::to_string(each.changed),
                std::to_string(each.limited)};
    }

    static std::vector<std::string> exact_figures(const row& each) {
        return {each.label,
                std::to_string(each.expanded),
                std::to_string(each.generated),
                number_text(each.seconds, std::chars_format::fixed, 6),
                std::to_string(each.peak_bytes),
                std::to_string(each.changed),
                std::to_string(each.limited)};
    }

    static std::string json_of(const row& each) {
        std::string hits;
        for (const stats::pruning& rule : each.prunings) {
            if (!rule.on) continue;
            hits += joined({hits.empty() ? "" : ",", json_string(rule.name), ":", std::to_string(rule.hits)});
        }
        const std::vector<std::string> figures = exact_figures(each);
        return joined({"{\"label\":", json_string(each.label), ",\"expanded\":", figures[1],
                       ",\"generated\":", figures[2], ",\"seconds\":", figures[3], ",\"peak_bytes\":", figures[4],
                       ",\"changed\":", figures[5], ",\"limited\":", figures[6], ",\"hits\":{", hits, "}}"});
    }
};

}  // namespace detail

using ablation = detail::basic_ablation<>;

}  // namespace ramify
