#pragma once

#include <atomic>
#include <ostream>
#include <vector>

#include "grid/map.hpp"

namespace grid {

/// What a search did with a query.
struct Trace {
    Query query;
    std::vector<std::atomic<bool>> expanded;  ///< by `Map::index`; several threads may be searching
    std::vector<Cell> route{};                ///< empty if none was found
};

/// Writes an SVG picture.
void draw(std::ostream& out, const Map& map, const Trace& trace);

}  // namespace grid
