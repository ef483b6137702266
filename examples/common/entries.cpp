#include "common/entries.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <optional>

namespace common {
namespace {

using Cells = std::vector<std::string>;

/// A spreadsheet puts a cell in double quotes when it holds the separator, and some do so always.
Cells split_cells(const std::string& row, char separator) {
    const boost::escaped_list_separator<char> format("", std::string(1, separator), "\"");
    Cells cells;
    for (const auto& cell : boost::tokenizer(row, format)) cells.emplace_back(trim(cell));
    return cells;
}

std::optional<std::size_t> position(const Cells& cells, std::string_view wanted) {
    const auto found = std::ranges::find(cells, wanted);
    if (found == cells.end()) return std::nullopt;
    return found - cells.begin();
}

std::string cell(const Cells& cells, std::optional<std::size_t> index) {
    return index && *index < cells.size() ? cells[*index] : "";
}

struct Header {
    int line_number;
    char separator;
    std::size_t problem;
    std::optional<std::size_t> name;
};

std::optional<Header> read_header(const Line& line, std::string_view column) {
    const std::string text = lower(line.text);
    if (text.find(column) == std::string::npos) return std::nullopt;
    for (const char separator : {'\t', ';', ','}) {
        const Cells names = split_cells(text.substr(text.starts_with('#') ? 1 : 0), separator);
        if (const auto problem = position(names, column)) {
            const auto id = position(names, "id");
            return Header{line.number, separator, *problem, id ? id : position(names, "name")};
        }
    }
    return std::nullopt;
}

std::optional<Header> find_header(const Text& text, std::string_view column) {
    for (const Line& line : text.lines) {
        const auto header = read_header(line, column);
        if (header) return header;
    }
    return std::nullopt;
}

}  // namespace

std::vector<Entry> entries(const Text& text, std::string_view column, bool (*is_title)(std::string_view)) {
    const auto header = find_header(text, column);
    std::vector<Entry> found;
    for (const Line& line : text.lines) {
        if (trim(line.text).starts_with('#')) continue;
        Entry entry{"", line};
        if (header) {
            if (line.number <= header->line_number || read_header(line, column)) continue;
            const Cells cells = split_cells(line.text, header->separator);
            if (std::ranges::all_of(cells, &std::string::empty)) continue;
            entry.name = cell(cells, header->name);
            entry.line.text = cell(cells, header->problem);
        } else if (found.empty() && is_title != nullptr && is_title(line.text)) {
            continue;
        }
        if (entry.name.empty()) entry.name = to_text(found.size() + 1);
        found.push_back(std::move(entry));
    }
    if (found.empty()) text.refuse("has no " + std::string(column) + " in it");
    return found;
}

}  // namespace common
