#include "common/csv.hpp"

#include <csv.h>

#include <memory>
#include <string_view>
#include <utility>

namespace common {
namespace {

/// What libcsv has reported so far.
struct Row {
    Cells cells;
    bool ended = false;
};

void add_cell(void* text, std::size_t size, void* row) {
    static_cast<Row*>(row)->cells.emplace_back(trim({static_cast<const char*>(text), size}));
}

void end_row(int /*terminator*/, void* row) { static_cast<Row*>(row)->ended = true; }

}  // namespace

Cells take_row(std::span<const Line>& lines, char delimiter, std::size_t skip) {
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> cleanup(&parser, csv_free);
    csv_set_delim(&parser, static_cast<unsigned char>(delimiter));

    const Line& first = lines.front();
    Row row;
    for (; !row.ended; lines = lines.subspan(1)) {
        if (lines.empty()) first.refuse("a quote in this row is never closed");
        const std::string text =
            lines.front().text.substr(std::exchange(skip, 0)) + std::string(lines.front().end_tabs, '\t') + '\n';
        if (csv_parse(&parser, text.data(), text.size(), add_cell, end_row, &row) < text.size()) {
            first.refuse("a quote in this row is misplaced: quotes go around a whole cell, and are doubled within it");
        }
    }
    return row.cells;
}

}  // namespace common
