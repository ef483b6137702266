// One board.
#include "tiles/input.hpp"

#include <algorithm>
#include <array>

namespace tiles {

Words words_of(std::string_view text) {
    const auto words = common::words(text, " \t\r\n,;[](){}|/\"'");
    return {words.begin(), words.end()};
}

bool is_blank(std::string_view word) {
    constexpr auto blanks = std::to_array<std::string_view>({"_", "x", "b", "*", ".", "-", "-1"});
    return std::ranges::count(blanks, common::lower(word)) > 0;
}

std::ptrdiff_t count_numbers(const Words& words) {
    return std::ranges::count_if(words,
                                 [](const std::string& word) { return common::to_number<int>(word).has_value(); });
}

Tiles to_tiles(const Words& words) {
    if (const std::size_t side = side_within(words.size()); side > 4 && side * side == words.size()) {
        throw common::InputError("a board of " + common::to_text(side) + "x" + common::to_text(side) +
                                 " is too large: only 3x3 and 4x4 can be solved");
    }
    if (words.size() != 9 && words.size() != cells) {
        throw common::InputError("a board has 9 or 16 numbers, with 0 for the blank, not " +
                                 common::to_text(words.size()));
    }
    Tiles tiles;
    for (const std::string& word : words) {
        const auto last = static_cast<unsigned>(words.size() - 1);
        const unsigned tile = is_blank(word) ? 0 : common::parse_number(word, "a tile", 0U, last);
        if (std::ranges::count(tiles, tile) > 0) {
            throw common::InputError((tile == 0 ? "the blank" : "tile " + common::to_text(tile)) + " appears twice");
        }
        tiles.push_back(tile);
    }
    return tiles;
}

Tiles parse_tiles(std::string_view text) { return to_tiles(words_of(common::without_comments(common::plain(text)))); }

}  // namespace tiles
