// What a board needs of an admissible heuristic, such as `Manhattan` distance or pattern `Databases`.
#pragma once

#include <concepts>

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

}  // namespace tiles
