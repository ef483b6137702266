// An ablation's bar chart as SVG, on a log scale. A changed answer or a limit shows in text too, not only in colour.
#pragma once

#include <ramify/inspect/detail/svg.hpp>
#include <ramify/inspect/detail/text.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace ramify::detail {

struct chart_bar {
    std::string label;
    double size;
    std::string note;
    bool changed, limited;
};

template <class = void>
class bar_chart : svg_shapes {
public:
    // The first bar is the one that the others are compared with.
    bar_chart(std::string_view title, std::string_view axis_label, std::vector<chart_bar> bars)
        : title_(title), axis_label_(axis_label), bars_(std::move(bars)) {
        double least = 1e18;
        double most = 1;
        for (const chart_bar& each : bars_) {
            least = std::min(least, std::max(each.size, 1.0));
            most = std::max(most, each.size);
            left_ = std::max(left_, margin + width_of(each.label) + 10);
        }
        last_decade_ = static_cast<int>(std::floor(std::log10(most))) + 1;
        first_decade_ = std::clamp(static_cast<int>(std::floor(std::log10(least / 2))), 0, last_decade_ - 1);
        width_ = std::max(left_ + plot_width + 2 * margin, 2 * margin + width_of(title) * 4 / 3);
        for (const chart_bar& each : bars_)
            width_ = std::max(width_, x_of(each.size) + 8 + width_of(each.note) + margin);
    }

    [[nodiscard]] std::string svg() const {
        std::string out = stripes("limited", amber) + stripes("both", red) + legend() + axis();
        for (std::size_t i = 0; i < bars_.size(); ++i) out += row(bars_[i], top + static_cast<int>(i) * row_height);
        return document(width_, bottom() + 56, title_, out);
    }

private:
    static constexpr int top = 68, row_height = 26, bar_height = 16, plot_width = 480;
    static constexpr std::string_view blue = "#4477aa", amber = "#d99100", red = "#c62828";

    static std::string stripes(std::string_view name, std::string_view colour) {
        return joined({"<pattern id=\"", name, R"*(" width="6" height="6" patternUnits="userSpaceOnUse")*",
                       R"*( patternTransform="rotate(45)">)*", box(0, 0, 4, 6, colour), "</pattern>\n"});
    }

    static std::string_view fill_of(bool changed, bool limited) {
        if (limited) return changed ? "url(#both)" : "url(#limited)";
        return changed ? red : blue;
    }

    [[nodiscard]] int bottom() const { return top + static_cast<int>(bars_.size()) * row_height; }

    [[nodiscard]] int x_of(double size) const {
        const double decades = std::log10(std::max(size, 1.0)) - first_decade_;
        return left_ + static_cast<int>(std::lround(plot_width * decades / (last_decade_ - first_decade_)));
    }

    static std::string legend() {
        std::string out;
        int x = margin;
        for (const chart_bar& each :
             {chart_bar{"same answer", 0, "", false, false}, chart_bar{"answer changed", 0, "", true, false},
              chart_bar{"hit the limit, so at least this many", 0, "", false, true}}) {
            out += box(x, 41, 18, 12, fill_of(each.changed, each.limited)) + text(x + 24, 51, each.label);
            x += 40 + width_of(each.label);
        }
        return out;
    }

    [[nodiscard]] std::string axis() const {
        std::string out;
        for (int decade = first_decade_; decade <= last_decade_; ++decade) {
            const int x = x_of(std::pow(10.0, decade));
            const auto thousands = static_cast<std::size_t>(decade / 3);
            const std::string tick =
                joined({std::string_view("100", static_cast<std::size_t>(1 + decade % 3)),
                        thousands == 0 ? "" : std::string_view("kMGTPE").substr(thousands - 1, 1)});
            out += box(x, top - 4, 1, bottom() - top + 8, "#e4e4e4") + text(x, bottom() + 20, tick, centred);
        }
        if (!bars_.empty()) out += box(x_of(bars_.front().size), top - 4, 1, bottom() - top + 8, "#888");
        return out + text(left_ + plot_width / 2, bottom() + 42, axis_label_, centred);
    }

    // The note has a white background, so that no grid line runs through it.
    [[nodiscard]] std::string row(const chart_bar& each, int y) const {
        const std::string_view style = each.changed ? R"( fill="#c62828" font-weight="bold")" : R"( fill="#222")";
        const int end = std::max(x_of(each.size), left_ + 2);
        return joined({text(left_ - 10, y + 17, each.label, joined({R"( text-anchor="end")", style})),
                       box(left_, y + 5, end - left_, bar_height, fill_of(each.changed, each.limited)),
                       box(end + 4, y + 5, width_of(each.note), bar_height, "#fff"),
                       text(end + 8, y + 17, each.note, style)});
    }

    std::string_view title_, axis_label_;
    std::vector<chart_bar> bars_;
    int left_ = margin;  // where the bars begin
    int width_ = 0;
    int first_decade_ = 0, last_decade_ = 1;  // the powers of ten at the ends of the axis
};

}  // namespace ramify::detail
