#include "common/entries.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <span>
#include <utility>

#include "common/csv.hpp"

namespace common {
namespace {

/// "#1" is the name of a row, and "# 1" a comment.
bool is_comment(const Line& line) {
    const std::string_view text = trim(line.text);
    const bool numbered = text.size() > 1 && std::isdigit(static_cast<unsigned char>(text[1])) != 0;
    return text.starts_with("//") || (text.starts_with('#') && !numbered);
}

Cells without_empty_end(Cells cells) {
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

struct Header {
    Cells columns;  ///< in lower case
    char delimiter;

    bool operator==(const Header& other) const {
        return delimiter == other.delimiter && without_empty_end(columns) == without_empty_end(other.columns);
    }
};

/// `take_row` for lines that may be no row, or have another delimiter: then there are no cells.
Cells try_row(std::span<const Line>& lines, char delimiter, std::size_t skip = 0) {
    try {
        return take_row(lines, delimiter, skip);
    } catch (const InputError&) {
        return {};
    }
}

/// Takes a header off the front of `lines`, if one that names `column` is there. It may be written as a comment.
std::optional<Header> take_header(std::span<const Line>& lines, std::string_view column) {
    const std::string text = lower(lines.front().text);
    const bool goes_on = std::ranges::count(text, '"') % 2 == 1;
    if (!goes_on && text.find(column) == std::string::npos) return std::nullopt;
    for (const char delimiter : {'\t', ';', ','}) {
        auto rest = lines;
        Cells columns = try_row(rest, delimiter, text.starts_with('#') ? 1 : 0);
        for (std::string& each : columns) each = lower(each);
        if (std::ranges::count(columns, column) == 0) continue;
        lines = rest;
        return Header{std::move(columns), delimiter};
    }
    return std::nullopt;
}

/// Whether a comment could as well be a row: it has no space after its "#", and as many cells as the header.
bool may_be_row(std::span<const Line> lines, const Header& header) {
    const std::string_view text = trim(lines.front().text);
    const std::size_t after = text.find_first_not_of('#');
    if (after == 0 || after == std::string_view::npos || text[after] == ' ') return false;
    const std::size_t width = try_row(lines, header.delimiter).size();
    return width > 1 && width >= without_empty_end(header.columns).size() && width <= header.columns.size();
}

/// Tells a header that is written as a comment from a remark that happens to name the column.
bool starts_with_row(std::span<const Line> lines, const Header& header) {
    if (lines.empty()) return false;
    const Line& line = lines.front();
    return is_comment(line) ? may_be_row(lines, header) : line.text.find(header.delimiter) != std::string::npos;
}

Entry read_entry(const Line& line, const Cells& cells, const Header& header, std::string_view column) {
    if (cells.size() > header.columns.size()) {
        line.refuse("the row has " + to_text(cells.size()) + " cells, but the header has " +
                    to_text(header.columns.size()) + "; a cell that holds the delimiter needs double quotes");
    }
    Entry entry{"", {line.file, line.number, ""}, {}};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (header.columns[i] == column) {
            entry.line.text = cells[i];
        } else if (!cells[i].empty()) {
            entry.others.emplace(header.columns[i], cells[i]);
        }
    }
    for (const char* naming : {"id", "name"}) {
        if (entry.name.empty() && entry.others.contains(naming)) entry.name = printable(entry.others.at(naming));
    }
    return entry;
}

std::vector<Entry> read_rows(std::span<const Line> lines, const Header& header, std::string_view column) {
    std::vector<Entry> found;
    while (!lines.empty()) {
        const Line& line = lines.front();
        if (auto rest = lines; take_header(rest, column) == header) {
            lines = rest;
        } else if (is_comment(line)) {
            if (may_be_row(lines, header)) {
                line.refuse("this could be a row or a comment: quote its first cell, or put a space after the #");
            }
            lines = lines.subspan(1);
        } else if (const Cells cells = without_empty_end(take_row(lines, header.delimiter)); !cells.empty()) {
            Entry& entry = found.emplace_back(read_entry(line, cells, header, column));
            if (entry.name.empty()) entry.name = to_text(found.size());
        }
    }
    return found;
}

}  // namespace

std::vector<Entry> entries(const Text& text, std::string_view column, bool (*is_problem)(std::string_view)) {
    for (std::span lines(text.lines); !lines.empty();) {
        const Line& line = lines.front();
        if (is_problem != nullptr && is_problem(without_comments(line.text))) break;
        const auto header = take_header(lines, column);
        if (!header) lines = lines.subspan(1);
        if (!header || (is_comment(line) && !starts_with_row(lines, *header))) continue;
        if (std::ranges::count(header->columns, column) > 1) line.refuse("two columns are called " + quote(column));
        std::vector<Entry> found = read_rows(lines, *header, column);
        if (found.empty()) text.refuse("has no " + std::string(column) + " in it");
        return found;
    }
    return {};
}

}  // namespace common
