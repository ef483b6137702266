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

struct Header {
    Cells columns;  ///< in lower case
    char delimiter;

    bool operator==(const Header&) const = default;
};

/// The header that a line is, if it names `column`. It may be written as a comment.
std::optional<Header> read_header(Line line, std::string_view column) {
    line.text = lower(line.text);
    if (line.text.find(column) == std::string::npos) return std::nullopt;
    if (line.text.starts_with('#')) line.text.erase(0, 1);
    for (const char delimiter : {'\t', ';', ','}) {
        std::span<const Line> alone(&line, 1);
        try {
            Cells columns = take_row(alone, delimiter);
            if (std::ranges::count(columns, column) > 0) return Header{std::move(columns), delimiter};
        } catch (const InputError&) {
            continue;  // Quotes look misplaced under the wrong delimiter.
        }
    }
    return std::nullopt;
}

/// Tells a header that is written as a comment from a remark that happens to name the column.
bool starts_with_row(std::span<const Line> lines, char delimiter) {
    return !lines.empty() && !is_comment(lines.front()) && lines.front().text.find(delimiter) != std::string::npos;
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
        if (is_comment(line) || read_header(line, column) == header) {
            lines = lines.subspan(1);
        } else if (const Cells cells = take_row(lines, header.delimiter); !cells.empty()) {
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
        lines = lines.subspan(1);
        if (is_problem != nullptr && is_problem(without_comments(line.text))) break;
        const auto header = read_header(line, column);
        if (!header || (is_comment(line) && !starts_with_row(lines, header->delimiter))) continue;
        if (std::ranges::count(header->columns, column) > 1) line.refuse("two columns are called " + quote(column));
        std::vector<Entry> found = read_rows(lines, *header, column);
        if (found.empty()) text.refuse("has no " + std::string(column) + " in it");
        return found;
    }
    return {};
}

}  // namespace common
