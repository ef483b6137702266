// The moves of a search: turns of the three faces away from the anchored corner.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "cube/permutation.hpp"

namespace cube {

enum class Turn : std::uint8_t { f, f_back, l, l_back, u, u_back, f2, l2, u2 };

constexpr std::size_t quarter_turn_count = 6;  ///< they come first
constexpr std::size_t turn_count = 9;

/// Whether a half turn is two moves or one.
enum class Metric { quarter_turn, half_turn };

constexpr std::size_t index(Turn turn) { return static_cast<std::size_t>(turn); }

constexpr std::string_view name(Turn turn) {
    constexpr std::array<std::string_view, turn_count> names{"F", "F'", "L", "L'", "U", "U'", "F2", "L2", "U2"};
    return names[index(turn)];
}

constexpr Turn inverse(Turn turn) { return index(turn) < quarter_turn_count ? Turn(index(turn) ^ 1) : turn; }

constexpr Permutation permutation(Turn turn) {
    constexpr std::array<int, turn_count> quarters{1, 3, 1, 3, 1, 3, 2, 2, 2};
    return repeat(face_turn("fflluuflu"[index(turn)]), quarters[index(turn)]);
}

/// Calls `visit` with each turn that is one move. Both loops have a fixed length, so that they can be unrolled.
constexpr void for_each_turn(Metric metric, std::invocable<Turn> auto&& visit) {
    for (std::size_t i = 0; i < quarter_turn_count; ++i) visit(Turn(i));
    if (metric == Metric::quarter_turn) return;
    for (std::size_t i = quarter_turn_count; i < turn_count; ++i) visit(Turn(i));
}

}  // namespace cube
