// A sliding-tile board as people write it down, and the frame in which its tiles move.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tiles {

/// The tiles of a 3 by 3 or 4 by 4 board, row by row, with 0 for the blank.
using Tiles = std::vector<unsigned>;

/// Cells are numbered as on a 4 by 4 board, of which the 8-puzzle uses the top left.
constexpr unsigned cells = 16;

constexpr unsigned side_of(std::size_t tile_count) { return tile_count == cells ? 4 : 3; }
constexpr unsigned cell_at(unsigned position, unsigned side) { return position / side * 4 + position % side; }

inline int distance(unsigned a, unsigned b) {
    const auto apart = [](unsigned x, unsigned y) { return static_cast<int>(x < y ? y - x : x - y); };
    return apart(a / 4, b / 4) + apart(a % 4, b % 4);
}

/// Where the blank goes.
enum class Direction : std::uint8_t { up, left, right, down };

inline constexpr std::array directions{Direction::up, Direction::left, Direction::right, Direction::down};

constexpr Direction opposite(Direction direction) { return static_cast<Direction>(3 - static_cast<int>(direction)); }

constexpr bool can_go(unsigned cell, Direction direction, unsigned side) {
    switch (direction) {
        case Direction::up:
            return cell >= 4;
        case Direction::left:
            return cell % 4 > 0;
        case Direction::right:
            return cell % 4 + 1 < side;
        default:
            return cell / 4 + 1 < side;
    }
}

/// [side][cell]: bit i tells whether the blank can go in direction i.
inline constexpr auto exits = [] {
    std::array<std::array<std::uint8_t, cells>, 5> table{};
    for (const unsigned side : {3U, 4U}) {
        for (unsigned cell = 0; cell < cells; ++cell) {
            for (unsigned i = 0; i < 4; ++i) {
                if (can_go(cell, directions[i], side)) table[side][cell] |= static_cast<std::uint8_t>(1U << i);
            }
        }
    }
    return table;
}();

/// By direction: what is added to a cell's number. Unsigned sums wrap round.
inline constexpr std::array offsets{-4U, -1U, 1U, 4U};

constexpr unsigned neighbour(unsigned cell, Direction direction) {
    return cell + offsets[static_cast<std::size_t>(direction)];
}

/// Sixteen numbers below 16 make one word.
using Nibbles = std::uint64_t;

constexpr unsigned nibble(Nibbles word, unsigned index) { return word >> 4 * index & 15; }
constexpr Nibbles nibble_at(unsigned index, unsigned value) { return Nibbles{value} << 4 * index; }

/// [tile]: its cell.
inline std::array<unsigned, cells> cells_of(const Tiles& tiles) {
    std::array<unsigned, cells> where{};
    for (unsigned i = 0; i < tiles.size(); ++i) where[tiles[i]] = cell_at(i, side_of(tiles.size()));
    return where;
}

/// 0 1 2 ..., with the blank first.
inline Tiles ordered(std::size_t count) {
    Tiles tiles(count);
    std::iota(tiles.begin(), tiles.end(), 0U);
    return tiles;
}

/// A move swaps two cells and takes the blank one step, so it flips both the parity of the permutation and that of the
/// blank's distance from home. Every board on which the two agree can be solved.
inline bool solvable(const Tiles& tiles, const Tiles& goal) {
    const auto homes = cells_of(goal);
    int parity = distance(cells_of(tiles)[0], homes[0]);
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) parity += homes[tiles[j]] > homes[tiles[i]];
    }
    return parity % 2 == 0;
}

}  // namespace tiles
