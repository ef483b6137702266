// The map and scenario files of the Moving AI benchmarks.
#pragma once

#include <cstddef>
#include <vector>

#include "common/text.hpp"
#include "grid/map.hpp"

namespace grid {

constexpr std::size_t max_map_mebibytes = 80;  ///< room for the largest map

Map read_map(const common::Text& text);

/// At least one query, each within the map. Their published lengths are not used.
std::vector<Query> read_queries(const common::Text& text, const Map& map);

}  // namespace grid
