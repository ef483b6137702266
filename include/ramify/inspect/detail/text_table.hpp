// A table of strings, printed as aligned text, Markdown or CSV. The first row is the header, and the first column holds
// names. The printers are templates only so that a program that does not use them does not compile them.
#pragma once

#include <ramify/inspect/detail/text.hpp>

#include <algorithm>
#include <vector>

namespace ramify::detail {

using text_table = std::vector<std::vector<std::string>>;

inline std::string time_text(double seconds) {
    const double amount = seconds < 1 ? 1000 * seconds : seconds;
    return number_text(amount, std::chars_format::fixed, amount < 10 ? 2 : 1) + (seconds < 1 ? " ms" : " s");
}

inline std::string percent_text(double share) { return number_text(100 * share, std::chars_format::fixed, 2) + '%'; }

inline std::string size_text(std::size_t bytes) {
    const double kibibytes = static_cast<double>(bytes) / 1024;
    const bool few = kibibytes < 1024;
    return number_text(few ? kibibytes : kibibytes / 1024, std::chars_format::fixed, 1) + (few ? " KiB" : " MiB");
}

void append_columns(std::same_as<text_table> auto& cells, const text_table& more) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i].insert(cells[i].end(), more[i].begin(), more[i].end());
}

std::string aligned_text(const std::same_as<text_table> auto& cells) {
    std::vector<std::size_t> widths(cells.front().size());
    for (const auto& row : cells) {
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], utf8_length(row[i]));
    }
    std::string text;
    for (const auto& row : cells) {
        text.append(escaped(row[0])).append(widths[0] - utf8_length(row[0]), ' ');
        for (std::size_t i = 1; i < row.size(); ++i)
            text.append(2 + widths[i] - utf8_length(row[i]), ' ').append(escaped(row[i]));
        text += '\n';
    }
    return text;
}

std::string markdown_text(const std::same_as<text_table> auto& cells) {
    std::string text;
    for (const auto& row : cells) {
        for (const std::string& cell : row) {
            text += "| ";
            for (const char c : xml_escaped(cell)) {
                if (std::string_view("\\|`*_[]~$").find(c) != std::string_view::npos) text += '\\';
                text += c;
            }
            text += ' ';
        }
        text += "|\n";
        if (&row != &cells.front()) continue;
        for (std::size_t i = 0; i < row.size(); ++i) text += i == 0 ? "|---" : "|--:";
        text += "|\n";
    }
    return text;
}

// A spreadsheet would run a name that begins like a formula, unless an apostrophe comes first.
std::string csv_text(const std::same_as<text_table> auto& cells) {
    std::string text;
    for (const auto& row : cells) {
        for (const std::string& cell : row) {
            const bool figures = &cell != &row.front() && &row != &cells.front();
            const std::string safe =
                (!figures && cell.find_first_of("=+-@") == 0 ? "'" : "") + escaped(cell, "\"", {"\"\""});
            text += safe.find_first_of("\",") == std::string::npos ? safe : joined({"\"", safe, "\""});
            text += &cell == &row.back() ? '\n' : ',';
        }
    }
    return text;
}

inline std::string json_string(std::string_view text) {
    return joined({"\"", escaped(text, "\"\\\n\t", {"\\\"", "\\\\", "\\n", "\\t"}), "\""});
}

// Members of an object, whose values are JSON already.
inline std::string json_members(std::initializer_list<std::string_view> names, const std::vector<std::string>& values) {
    auto value = values.begin();
    return listed(names, ",", [&](std::string_view name) { return joined({json_string(name), ":", *value++}); });
}

}  // namespace ramify::detail
