// Reading boards. The readers throw `common::InputError`.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/text.hpp"
#include "tiles/board.hpp"

namespace tiles {

using Words = std::vector<std::string>;

/// The pieces of a text between spaces, commas, brackets and the like.
Words words_of(std::string_view text);

/// Whether a word stands for the blank, as "_" and "x" do.
bool is_blank(std::string_view word);

/// How many of the words are whole numbers.
std::ptrdiff_t count_numbers(const Words& words);

/// The side of the largest square of at most `count` cells.
inline std::size_t side_within(std::size_t count) { return static_cast<std::size_t>(std::sqrt(count)); }

/// A board from its 9 or 16 tiles, each there once.
Tiles to_tiles(const Words& words);

/// The same from a text, which may have comments.
Tiles parse_tiles(std::string_view text);

struct Puzzle {
    std::string name;
    Tiles tiles;
    common::Line source;
    std::optional<Tiles> goal = {};  ///< if the file gives one
};

/// At least one board, from a list in any of the forms in docs/examples/tiles.md or a table with a column `tiles`.
std::vector<Puzzle> read_puzzles(const common::Text& text);

}  // namespace tiles
