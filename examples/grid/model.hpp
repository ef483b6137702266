// The shortest route between two cells of a map, by steps in eight directions.
#pragma once

#include <ramify/problem.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "grid/map.hpp"

namespace grid {

// Lengths are integers so that routes of equal length tie exactly, and A* can follow the deepest of them. The ratio is
// the square root of 2 to fifteen digits. A route through every cell of the largest map is still far from overflowing.
using Length = std::int64_t;
constexpr Length straight = 15'994'428;
constexpr Length diagonal = 22'619'537;

struct Trip {
    const Map* map;
    Cell goal;
};

struct Walker {
    using value_type = Length;
    using move_type = std::uint8_t;  // an index into `steps`

    Cell cell;

    void successors(const Trip& trip, auto&& emit) const {
        const unsigned exits = trip.map->exits(cell);
        for (unsigned i = 0; i < steps.size(); ++i) {
            if (exits >> i & 1)
                emit(Walker{cell + steps[i]}, steps[i].diagonal() ? diagonal : straight, static_cast<move_type>(i));
        }
    }

    // Every step can be taken back.
    void predecessors(const Trip& trip, auto&& emit) const {
        successors(trip, [&](Walker previous, Length length, move_type i) { emit(previous, length, opposite(i)); });
    }

    bool goal(const Trip& trip) const { return cell == trip.goal; }

    // The octile distance: the length of the route if there were no walls.
    Length bound(const Trip& trip) const {
        const int across = std::abs(cell.x - trip.goal.x);
        const int down = std::abs(cell.y - trip.goal.y);
        return std::max(across, down) * straight + std::min(across, down) * (diagonal - straight);
    }

    std::size_t rank(const Trip& trip) const { return trip.map->index(cell); }
    std::size_t ranks(const Trip& trip) const { return trip.map->size(); }
};

inline auto problem(const Map& map, const Query& query) {
    return ramify::problem(Walker{query.start}, Trip{&map, query.goal});
}

inline double in_cells(Length length) { return static_cast<double>(length) / straight; }

}  // namespace grid
