#pragma once

#include <ostream>
#include <vector>

#include "grid/map.hpp"

namespace grid {

/// What a search did with a query.
struct Trace {
    Query query;
    std::vector<bool> expanded;  ///< by `Map::index`
    std::vector<Cell> route{};   ///< empty if none was found
};

/// Writes an SVG picture.
void draw(std::ostream& out, const Map& map, const Trace& trace);

}  // namespace grid
