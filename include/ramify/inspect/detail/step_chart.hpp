// A chart of the best value so far against time, as SVG. Time is on a log scale, since most gains come early.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <ramify/inspect/detail/svg.hpp>
#include <string>
#include <utility>
#include <vector>

namespace ramify::detail {

struct timed_value {
    double seconds, value;
};

struct chart_line {
    std::string label;
    std::vector<timed_value> steps;
    double end;  // seconds
};

template <class = void>
class step_chart : svg_shapes {
public:
    step_chart(std::string_view title, std::vector<chart_line> lines) : title_(title), lines_(std::move(lines)) {
        double earliest = 1;
        double latest = shortest_time;
        for (const chart_line& each : lines_) {
            latest = std::max(latest, each.end);
            for (const auto& [seconds, value] : each.steps) {
                earliest = std::min(earliest, seconds);
                lowest_ = std::min(lowest_, value);
                highest_ = std::max(highest_, value);
            }
        }
        last_decade_ = decade_of(latest) + 1;
        first_decade_ = std::min(decade_of(earliest), last_decade_ - 1);
        if (lowest_ > highest_) lowest_ = highest_ = 0;
        const double span = std::max({highest_ - lowest_, 1e-6 * std::abs(highest_), lowest_ < highest_ ? 0.0 : 4.0});
        tick_ = std::pow(10.0, std::floor(std::log10(span / 2)));
        if (span / tick_ > 8) tick_ *= span / tick_ > 12 ? 5 : 2;
        lowest_ = std::floor(lowest_ / tick_) * tick_;
        ticks_ = static_cast<int>((highest_ - lowest_) / tick_) + 1;
    }

    [[nodiscard]] std::string svg() const {
        std::string out = axes();
        int width = 2 * margin + width_of(title_) * 4 / 3;
        int y = top;
        for (std::size_t i = 0; i < lines_.size(); ++i, y += 20) {
            const std::string label = lines_[i].label + (lines_[i].steps.empty() ? ": no value" : "");
            const std::string sample = joined({"M", std::to_string(right + 16), " ", std::to_string(y + 6), "h28"});
            out += stroke(i, path_of(lines_[i]) + sample) + text(right + 50, y + 10, label);
            width = std::max(width, right + 50 + width_of(label) + margin);
        }
        return document(width, std::max(bottom + 56, y + margin), title_, out);
    }

private:
    static constexpr int left = 84, right = 564, top = 48, bottom = 308;
    static constexpr double shortest_time = 1e-6;

    static int decade_of(double seconds) {
        return static_cast<int>(std::floor(std::log10(std::max(seconds, shortest_time))));
    }

    [[nodiscard]] int x_of(double seconds) const {
        const double decades = std::log10(std::max(seconds, shortest_time)) - first_decade_;
        return left + static_cast<int>(std::lround((right - left) * decades / (last_decade_ - first_decade_)));
    }
    [[nodiscard]] int y_of(double value) const {
        return bottom - static_cast<int>(std::lround((bottom - top) * (value - lowest_) / (tick_ * ticks_)));
    }

    [[nodiscard]] std::string axes() const {
        std::string out;
        for (int decade = first_decade_; decade <= last_decade_; ++decade) {
            const int x = x_of(std::pow(10.0, decade));
            const double amount = std::pow(10.0, decade < 0 ? decade + 3 : decade);
            const std::string tick = number_text(amount, std::chars_format::general, 6) + (decade < 0 ? " ms" : " s");
            out += box(x, top, 1, bottom - top, "#e4e4e4") + text(x, bottom + 20, tick, centred);
        }
        for (int i = 0; i <= ticks_; ++i) {
            const double value = lowest_ + i * tick_;
            const std::string tick = number_text(value, std::chars_format::general, 8);
            out += box(left, y_of(value), right - left, 1, "#e4e4e4");
            out += text(left - 8, y_of(value) + 4, tick, R"( text-anchor="end" fill="#555")");
        }
        return out + text((left + right) / 2, bottom + 42, "time (log scale)", centred);
    }

    // A short upright stroke marks where the search ended.
    [[nodiscard]] std::string path_of(const chart_line& line) const {
        std::string path;
        for (const auto& [seconds, value] : line.steps) {
            path += joined({path.empty() ? "M" : "H", std::to_string(x_of(seconds)), path.empty() ? " " : "V",
                            std::to_string(y_of(value))});
        }
        return path.empty() ? path : joined({path, "H", std::to_string(x_of(line.end)), "m0 -4v8"});
    }

    // Lines differ in their dashes too, not only in colour.
    static std::string stroke(std::size_t index, std::string_view path) {
        constexpr std::array colours{"#4477aa", "#c62828", "#228833", "#d99100", "#aa3377", "#33aacc", "#555"};
        constexpr std::array dashes{"none", "8 3", "2 3", "8 3 2 3"};
        return joined({R"(<path fill="none" stroke-width="2" stroke=")", colours[index % colours.size()],
                       R"(" stroke-dasharray=")", dashes[index % dashes.size()], R"(" d=")", path, "\"/>\n"});
    }

    std::string_view title_;
    std::vector<chart_line> lines_;
    double lowest_ = std::numeric_limits<double>::max();
    double highest_ = std::numeric_limits<double>::lowest();
    double tick_ = 1;  // the values between two lines of the grid
    int ticks_ = 1;
    int first_decade_ = 0, last_decade_ = 1;  // the powers of ten at the ends of the time axis
};

}  // namespace ramify::detail
