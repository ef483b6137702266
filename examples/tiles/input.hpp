#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/text.hpp"
#include "tiles/board.hpp"

namespace tiles {

/// 9 or 16 numbers, each once, with spaces, commas or brackets between them. The blank is 0, "_" or "x".
Tiles parse_tiles(std::string_view text);

struct Puzzle {
    std::string name;
    Tiles tiles;
    common::Line source;
};

/// Boards, each on one line or with a line for each row, or a table with a column `tiles`.
std::vector<Puzzle> read_puzzles(const common::Text& text);

}  // namespace tiles
