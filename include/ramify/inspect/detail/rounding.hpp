// Comparisons that rounding cannot decide, so that it is never the cause of a finding.
#pragma once

#include <ramify/detail/objective.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>

namespace ramify::detail {

// Whether sums of the same edges are equal in any order.
template <class V>
inline constexpr bool sums_exactly = std::integral<V>;
template <class A, class B>
inline constexpr bool sums_exactly<lex<A, B>> = sums_exactly<A> && sums_exactly<B>;

// `largest` is the size of the largest term, which matters when terms cancel.
template <class V>
bool clearly_less(const V& a, const V& b, [[maybe_unused]] double largest = 0) {
    if constexpr (std::floating_point<V>) {
        if (std::isinf(a) || std::isinf(b)) return a < b;
        constexpr auto relative = static_cast<V>(sizeof(V) > sizeof(float) ? 1e-9 : 1e-4);
        const V cancelled = 1024 * std::numeric_limits<V>::epsilon() * static_cast<V>(largest);
        return b - a > relative * std::max(std::abs(a), std::abs(b)) + cancelled;
    } else if constexpr (is_lex<V>) {
        if (clearly_less(a.first, b.first, largest)) return true;
        return sums_exactly<decltype(a.first)> && !(b.first < a.first) && clearly_less(a.second, b.second, largest);
    } else {
        return a < b;
    }
}

template <class V>
bool clearly_differ(const V& a, const V& b, double largest = 0) {
    return clearly_less(a, b, largest) || clearly_less(b, a, largest);
}

// 0 for values that are not plain numbers.
template <class V>
double distance_between([[maybe_unused]] const V& a, [[maybe_unused]] const V& b) {
    if constexpr (Number<V>) return std::abs(static_cast<double>(a) - static_cast<double>(b));
    return 0;
}

// The size of the floating parts of a value.
template <class V>
double magnitude([[maybe_unused]] const V& value) {
    if constexpr (std::floating_point<V>) {
        return static_cast<double>(std::abs(value));
    } else if constexpr (is_lex<V>) {
        return std::max(magnitude(value.first), magnitude(value.second));
    } else {
        return 0;
    }
}

}  // namespace ramify::detail
