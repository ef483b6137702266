// How resources are compared.
#pragma once

#include <cstddef>
#include <iterator>
#include <ramify/detail/reflect/shape.hpp>

namespace ramify::detail {

// Whether `a` is no less of a resource than `b`. Of several, it must have no less of each.
template <class T>
bool no_less(const T& a, const T& b) {
    if constexpr (HasShape<T, shape::array>) {
        for (std::size_t i = 0; i < std::size(a); ++i) {
            if (!no_less(a[i], b[i])) return false;
        }
        return true;
    } else if constexpr (HasShape<T, shape::tuple>) {
        return with_parts(a, [&](const auto&... x) {
            return with_parts(b, [&](const auto&... y) { return (no_less(x, y) && ...); });
        });
    } else {
        return !(a < b);
    }
}

}  // namespace ramify::detail
