#include <algorithm>

#include "harness.hpp"
#include "tiles/input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        const auto puzzles = tiles::read_puzzles(text);
        fuzz::require(!puzzles.empty(), "there is a board");
        for (const tiles::Puzzle& puzzle : puzzles) {
            const std::size_t count = puzzle.tiles.size();
            fuzz::require(count == 9 || count == 16, "a board is 3 by 3 or 4 by 4");
            fuzz::require(std::ranges::is_permutation(puzzle.tiles, tiles::ordered(count)), "each tile is there once");
        }
    });
}
