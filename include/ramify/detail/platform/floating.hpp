// Tests for NaN and infinity that look at the bits, because -ffast-math lets the compiler drop the standard ones.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <ramify/detail/platform/requirements.hpp>

namespace ramify::detail {

// The bits of a double without its sign. They are ordered: finite numbers, infinity, and then every NaN.
inline std::uint64_t magnitude_bits(double number) { return std::bit_cast<std::uint64_t>(number) << 1 >> 1; }

inline constexpr std::uint64_t infinity_bits = std::uint64_t{0x7FF} << 52;

template <std::floating_point T>
bool is_nan(T number) {
    return magnitude_bits(static_cast<double>(number)) > infinity_bits;
}

template <std::floating_point T>
bool is_finite(T number) {
    if constexpr (sizeof(T) > sizeof(double)) {
        return std::isfinite(number);
    } else {
        return magnitude_bits(number) < infinity_bits;
    }
}

template <std::floating_point T>
bool is_infinite(T number) {
    return !is_finite(number) && !is_nan(number);
}

// The same bits for 0 and -0, and for all NaNs.
inline std::uint64_t canonical_bits(double number) {
    if (magnitude_bits(number) == 0) return 0;
    return is_nan(number) ? infinity_bits + 1 : std::bit_cast<std::uint64_t>(number);
}

// Stands for "no limit". It is not infinity, which is undefined under -ffast-math.
inline constexpr double unbounded = std::numeric_limits<double>::max();

}  // namespace ramify::detail
