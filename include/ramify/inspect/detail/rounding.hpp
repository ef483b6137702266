// Comparisons with a tolerance, so that a rounding error is never the cause of a finding.
#pragma once

#include <ramify/detail/model/objective.hpp>

#include <algorithm>
#include <cmath>

namespace ramify::detail {

// Whether sums of the same edges are equal in any order.
template <class V>
inline constexpr bool sums_exactly = std::integral<V>;
template <class A, class B>
inline constexpr bool sums_exactly<lex<A, B>> = sums_exactly<A> && sums_exactly<B>;

// The absolute error that may remain when terms of this size cancel.
template <class V>
double cancellation_error(double largest) {
    return 1024 * epsilon_of<V> * largest;
}

template <class V>
bool clearly_differ(const V& a, const V& b, double largest = 0) {
    return clearly_less(a, b, cancellation_error<V>(largest)) || clearly_less(b, a, cancellation_error<V>(largest));
}

// The absolute difference, or 0 for values that are not plain numbers.
template <class V>
double distance_between([[maybe_unused]] const V& a, [[maybe_unused]] const V& b) {
    if constexpr (Number<V>) return std::abs(static_cast<double>(a) - static_cast<double>(b));
    return 0;
}

}  // namespace ramify::detail
