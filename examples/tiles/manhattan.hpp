#pragma once

#include <array>
#include <cstdint>

#include "tiles/board.hpp"

namespace tiles {

/// Each tile needs at least as many moves as it is rows and columns from home.
class Manhattan {
public:
    struct Estimate {
        std::uint8_t moves;
    };

    explicit Manhattan(const Tiles& goal) : side_(side_of(goal.size())) {
        const auto homes = cells_of(goal);
        for (unsigned tile = 1; tile < goal.size(); ++tile) {
            for (unsigned cell = 0; cell < cells; ++cell)
                distance_[cell][tile] = static_cast<std::uint8_t>(distance(cell, homes[tile]));
        }
    }

    unsigned side() const { return side_; }

    Estimate estimate(const Tiles& tiles) const {
        const auto where = cells_of(tiles);
        int moves = 0;
        for (const unsigned tile : tiles) moves += distance_[where[tile]][tile];
        return {static_cast<std::uint8_t>(moves)};
    }

    Estimate after(Estimate before, unsigned tile, unsigned from, unsigned to) const {
        return {static_cast<std::uint8_t>(before.moves - distance_[from][tile] + distance_[to][tile])};
    }

private:
    unsigned side_;
    std::array<std::array<std::uint8_t, cells>, cells> distance_{};  ///< [cell][tile]
};

}  // namespace tiles
