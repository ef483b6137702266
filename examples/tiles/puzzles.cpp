// What the parts of a file mean: boards, their names, their sizes and their goals.
#include <algorithm>
#include <span>

#include "common/entries.hpp"
#include "tiles/input.hpp"
#include "tiles/layout.hpp"

namespace tiles {
namespace {

/// A line of one or two numbers above a board.
struct NumberLine {
    const common::Line* line;
    std::size_t number;
    bool is_pair;        ///< of rows and columns
    std::size_t puzzle;  ///< the index of the one below
};

NumberLine read_number_line(const Part& part, std::size_t puzzle) {
    const auto read = [&](std::string_view word) {
        word = word.substr(0, word.find_last_not_of(".:") + 1);
        return part.line.to_number<std::size_t>(word, "the size or number of a board", 0, common::max_lines);
    };
    const NumberLine number_line{&part.line, read(part.words.front()), part.words.size() == 2, puzzle};
    if (number_line.is_pair && (read(part.words[1]) != number_line.number || number_line.number < 3)) {
        part.line.refuse("two numbers give the rows and columns, and only 3x3 and 4x4 can be solved, not " +
                         part.words[0] + "x" + part.words[1]);
    }
    return number_line;
}

/// Whether each of several boards has one number above it, greater than the last.
bool is_series(std::span<const NumberLine> number_lines, std::size_t boards) {
    if (number_lines.size() != boards || boards < 2) return false;
    for (std::size_t i = 0; i < boards; ++i) {
        if (number_lines[i].is_pair || number_lines[i].puzzle != i) return false;
        if (i > 0 && number_lines[i].number <= number_lines[i - 1].number) return false;
    }
    return true;
}

/// A number alone is the side of the board below it, or at the top the count of boards, or one of a series that names
/// them all.
void apply_number_lines(std::span<const NumberLine> number_lines, std::vector<Puzzle>& puzzles) {
    const auto is_size = [&](const NumberLine& number_line) {
        return number_line.puzzle < puzzles.size() &&
               number_line.number == side_within(puzzles[number_line.puzzle].tiles.size());
    };
    if (std::ranges::all_of(number_lines, is_size)) return;
    if (is_series(number_lines, puzzles.size())) {
        for (const NumberLine& number_line : number_lines)
            puzzles[number_line.puzzle].name = common::to_text(number_line.number);
        return;
    }
    const NumberLine& top = number_lines.front();
    const bool is_count = top.puzzle == 0 && !top.is_pair && top.number == puzzles.size();
    for (const NumberLine& number_line : number_lines.subspan(is_count ? 1 : 0)) {
        if (is_size(number_line)) continue;
        number_line.line->refuse(common::quote(common::trim(number_line.line->text)) +
                                 " is neither the size of a board below it nor the count of boards");
    }
}

/// The board on which tile `t` lies at `positions[t]`.
Tiles from_positions(const Tiles& positions) {
    Tiles tiles(positions.size());
    for (unsigned tile = 0; tile < positions.size(); ++tile) tiles[positions[tile]] = tile;
    return tiles;
}

/// The board's name, or else the heading above it, may say that it is a goal, or that it lists positions.
void add_board(const Part& part, std::string_view heading, std::vector<Puzzle>& puzzles) {
    const std::string label = common::lower(part.name.empty() ? common::trim(heading) : part.name);
    Tiles tiles = part.line.parse([&](std::string_view) { return to_tiles(part.words); });
    if (label.starts_with("starting positions for each tile") || label.starts_with("goal positions")) {
        tiles = from_positions(tiles);
    }
    if (!label.starts_with("goal")) {
        puzzles.push_back({part.name.empty() ? common::to_text(puzzles.size() + 1) : part.name, tiles, part.line});
    } else if (puzzles.empty() || puzzles.back().goal) {
        part.line.refuse("a goal must follow the board that is to reach it");
    } else {
        puzzles.back().goal = tiles;
    }
}

std::vector<Puzzle> read_list(const common::Text& text) {
    const std::vector<Part> parts = parts_of(text);
    std::vector<Puzzle> puzzles;
    std::vector<NumberLine> number_lines;
    std::string_view heading;
    for (const Part& part : parts) {
        switch (part.kind) {
            case Part::Kind::heading:
                heading = part.line.text;
                break;
            case Part::Kind::numbers:
                number_lines.push_back(read_number_line(part, puzzles.size()));
                break;
            case Part::Kind::board:
                add_board(part, heading, puzzles);
                heading = {};
                break;
        }
    }
    if (puzzles.empty()) text.refuse("has no board in it");
    apply_number_lines(number_lines, puzzles);
    return puzzles;
}

bool looks_like_board(std::string_view line) { return count_numbers(words_of(line)) >= 8; }

}  // namespace

std::vector<Puzzle> read_puzzles(const common::Text& text) {
    // Above a list, the word "Tiles" is just a title.
    const std::vector<common::Entry> table = common::entries(text, "tiles", looks_like_board);
    if (std::ranges::all_of(table, [](const common::Entry& row) { return row.others.empty(); })) return read_list(text);

    std::vector<Puzzle> puzzles;
    for (const common::Entry& row : table) puzzles.push_back({row.name, row.line.parse(parse_tiles), row.line});
    return puzzles;
}

}  // namespace tiles
