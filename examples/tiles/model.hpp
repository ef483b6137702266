// The sliding-tile puzzle: slide tiles into the blank until all are home. A `Guide` supplies the bound.
#pragma once

#include <ramify/problem.hpp>

#include <cstdint>
#include <tuple>

#include "tiles/board.hpp"
#include "tiles/guide.hpp"

namespace tiles {

template <Guide G>
struct Board {
    using move_type = Direction;

    // The tile in each cell, four bits each. Packing saves 6 bytes of padding, which counts when A* stores millions.
    [[gnu::packed]] Nibbles tiles;
    std::uint8_t blank;
    typename G::Estimate to_go;

    void successors(const G& guide, auto&& emit) const {
        const auto slide = [&, open = exits[guide.side()][blank]](Direction direction) {
            if ((open >> static_cast<int>(direction) & 1) != 0 && emit.wants(direction))
                emit(slid(guide, direction), direction);
        };
        slide(Direction::up);
        slide(Direction::left);
        slide(Direction::right);
        slide(Direction::down);
    }

    void predecessors(const G& guide, auto&& emit) const {
        for (const Direction direction : directions) {
            if (can_go(blank, direction, guide.side())) emit(slid(guide, direction), opposite(direction));
        }
    }

    Nibbles key() const { return tiles; }
    bool goal() const { return to_go.moves == 0; }
    int bound() const { return to_go.moves; }

    static auto prunings() {
        return std::tuple{
            ramify::skip_move("never-undo", ramify::exact,
                              [](Direction last, const Board&, Direction next) { return next == opposite(last); })};
    }

    Board slid(const G& guide, Direction direction) const {
        const unsigned from = neighbour(blank, direction);
        const unsigned tile = nibble(tiles, from);
        return {tiles ^ nibble_at(from, tile) ^ nibble_at(blank, tile), static_cast<std::uint8_t>(from),
                guide.after(to_go, tile, from, blank)};
    }
};

template <Guide G>
Board<G> board(const Tiles& tiles, const G& guide) {
    const auto where = cells_of(tiles);
    Nibbles packed = 0;
    for (const unsigned tile : tiles) packed |= nibble_at(where[tile], tile);
    return {packed, static_cast<std::uint8_t>(where[0]), guide.estimate(tiles)};
}

auto problem(const Tiles& tiles, const Guide auto& guide) { return ramify::problem(board(tiles, guide), guide); }

}  // namespace tiles
