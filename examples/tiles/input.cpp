#include "tiles/input.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "common/entries.hpp"

namespace tiles {
namespace {

constexpr std::string_view separators = " \t\r\n,;[](){}|/\"'";

bool is_blank(std::string_view word) { return word == "_" || word == "x" || word == "X"; }

/// Words, and too few numbers to be a mistyped board.
bool is_title(std::string_view text) {
    const auto words = common::words(text, separators);
    const auto is_text = [](std::string_view word) {
        return !is_blank(word) && std::ranges::any_of(word, [](unsigned char c) { return std::isalpha(c) != 0; });
    };
    const auto is_number = [](std::string_view word) { return common::to_number<int>(word).has_value(); };
    return std::ranges::any_of(words, is_text) && std::ranges::count_if(words, is_number) < 6;
}

/// How many entries the first board takes up: 3 or 4 if they are its rows, and otherwise 1.
std::size_t rows_of_first(std::span<const common::Entry> entries) {
    const auto width = [](const common::Entry& row) { return common::words(row.line.text, separators).size(); };
    const std::size_t side = width(entries.front());
    if ((side != 3 && side != 4) || entries.size() < side) return 1;
    return std::ranges::all_of(entries.first(side), [&](const auto& row) { return width(row) == side; }) ? side : 1;
}

}  // namespace

Tiles parse_tiles(std::string_view text) {
    const std::string typed = common::plain(text);
    const auto words = common::words(typed, separators);
    if (words.size() != 9 && words.size() != cells) {
        throw common::InputError("a board has 9 or 16 numbers, with 0 for the blank, not " +
                                 common::to_text(words.size()));
    }
    Tiles tiles;
    for (const std::string_view word : words) {
        const auto last = static_cast<unsigned>(words.size() - 1);
        const unsigned tile = is_blank(word) ? 0 : common::parse_number(word, "a tile", 0U, last);
        if (std::ranges::count(tiles, tile) > 0) {
            throw common::InputError((tile == 0 ? "the blank" : "tile " + common::to_text(tile)) + " appears twice");
        }
        tiles.push_back(tile);
    }
    return tiles;
}

std::vector<Puzzle> read_puzzles(const common::Text& text) {
    std::vector<Puzzle> puzzles;
    const std::vector<common::Entry> entries = common::entries(text, "tiles", is_title);
    for (std::size_t next = 0; next < entries.size();) {
        const common::Entry& entry = entries[next];
        const std::string name = next == puzzles.size() ? entry.name : common::to_text(puzzles.size() + 1);
        common::Line board = entry.line;
        const std::size_t end = next + rows_of_first(std::span(entries).subspan(next));
        while (++next < end) board.text.append(" ").append(entries[next].line.text);
        puzzles.push_back({name, board.parse(parse_tiles), board});
    }
    return puzzles;
}

}  // namespace tiles
