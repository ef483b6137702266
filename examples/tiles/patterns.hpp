// Additive pattern databases.
//
// The tiles are split into three groups. For each, `ramify::explore` tabulates the fewest moves that bring the group
// home from anywhere when the other tiles are taken off the board. No move counts in two groups, so the three numbers
// add up to a bound. The board mirrored in a diagonal needs just as many moves, which gives a second bound from the
// same tables.
#pragma once

#include <ramify/search/explore.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "tiles/board.hpp"

namespace tiles {

struct Group {
    unsigned size = 0;
    std::array<std::uint16_t, cells> neighbours{};  ///< of each cell, as bits
};

/// A group of tiles alone on the board.
struct Pattern {
    std::uint32_t places;  // a nibble for each tile: its cell

    void successors(const Group& group, auto&& emit) const {
        unsigned taken = 0;
        for (unsigned i = 0; i < group.size; ++i) taken |= 1U << nibble(places, i);
        for (unsigned i = 0; i < group.size; ++i) {
            const unsigned from = nibble(places, i);
            for (unsigned free = group.neighbours[from] & ~taken; free != 0; free &= free - 1) {
                emit(Pattern{places ^ (from ^ static_cast<unsigned>(std::countr_zero(free))) << 4 * i});
            }
        }
    }

    std::size_t rank() const { return places; }
    std::size_t ranks(const Group& group) const { return std::size_t{1} << 4 * group.size; }
};

class Patterns {
    static constexpr unsigned groups = 3;

public:
    /// The board as it is, or mirrored.
    struct View {
        Nibbles places;                           ///< the three patterns, one after another
        std::array<std::uint8_t, groups> needed;  ///< by each

        int total() const { return needed[0] + needed[1] + needed[2]; }
    };

    struct Estimate {
        std::array<View, 2> views;
        int moves;
    };

    /// Builds the databases.
    explicit Patterns(const Tiles& goal);

    unsigned side() const { return side_; }

    Estimate estimate(const Tiles& tiles) const;

    Estimate after(const Estimate& before, unsigned tile, unsigned from, unsigned to) const {
        const View plain = moved(before.views[0], slots_[tile], from ^ to);
        const View mirrored = moved(before.views[1], slots_[twins_[tile]], mirror_[from] ^ mirror_[to]);
        return {{plain, mirrored}, std::max(plain.total(), mirrored.total())};
    }

private:
    struct Database {
        decltype(ramify::explore(ramify::problem(Pattern{}, Group{})).table) table;
        unsigned shift = 0;  ///< of its pattern within `View::places`
        std::uint32_t mask = 0;

        std::uint8_t needed(Nibbles places) const {
            return static_cast<std::uint8_t>(*table.value({static_cast<std::uint32_t>(places >> shift) & mask}));
        }
    };

    struct Slot {
        unsigned group = 0;
        unsigned index = 0;  ///< of the tile's nibble in `View::places`
    };

    View moved(View view, Slot slot, unsigned change) const {
        view.places ^= nibble_at(slot.index, change);
        view.needed[slot.group] = databases_[slot.group].needed(view.places);
        return view;
    }

    unsigned side_;
    std::array<Database, groups> databases_;
    std::array<Slot, cells> slots_{};       ///< of each tile
    std::array<unsigned, cells> mirror_{};  ///< each cell's image
    std::array<unsigned, cells> twins_{};   ///< for each tile, the one whose home is the image of its own
};

}  // namespace tiles
