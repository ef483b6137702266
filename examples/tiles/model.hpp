// The sliding-tile puzzle. A `Guide`, either `Manhattan` or `Databases`, bounds the moves that a board still needs.
#pragma once

#include <ramify/problem.hpp>

#include <concepts>
#include <cstdint>
#include <tuple>

#include "tiles/board.hpp"

namespace tiles {

/// A board carries the guide's `Estimate` of it, which is brought up to date as a tile goes from one cell to another.
template <class T>
concept Guide = requires(const T& guide, const Tiles& tiles, typename T::Estimate estimate, unsigned n) {
    { guide.side() } -> std::same_as<unsigned>;
    { guide.estimate(tiles) } -> std::same_as<typename T::Estimate>;
    { guide.after(estimate, n, n, n) } -> std::same_as<typename T::Estimate>;
    { estimate.moves } -> std::convertible_to<int>;
};

/// The hints to inline and unroll are for speed alone: a model works without them.
template <Guide G>
struct Board {
    using move_type = Direction;

    // By cell. Without its alignment a board takes 10 bytes under `Manhattan`, and A* stores millions.
    [[gnu::packed]] Nibbles tiles;
    std::uint8_t blank;
    typename G::Estimate to_go;

    [[gnu::always_inline]] void successors(const G& guide, auto&& emit) const {
        const unsigned open = exits[guide.side()][blank];
#pragma GCC unroll 4
        for (std::uint8_t i = 0; i < 4; ++i) {
            const Direction direction{i};
            if ((open >> i & 1) != 0 && emit.wants(direction)) emit(slid(guide, direction), direction);
        }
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

    [[gnu::always_inline]] Board slid(const G& guide, Direction direction) const {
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
