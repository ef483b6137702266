// Arithmetic on values: which is better, and sums that never wrap round.
#pragma once

#include <ramify/error.hpp>
#include <ramify/value.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// Out of line, so that a check costs a hot loop one branch.
[[noreturn, gnu::cold, gnu::noinline]] inline void fail(const char* why) { throw error(why); }

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class T>
inline constexpr bool is_lex = false;
template <class A, class B>
inline constexpr bool is_lex<lex<A, B>> = true;

template <class V>
V checked_sum(const V& a, const V& b) {
    if constexpr (std::integral<V>) {
        V sum;
        if (__builtin_add_overflow(a, b, &sum)) fail("the value of a path overflows value_type");
        return sum;
    } else if constexpr (std::floating_point<V>) {
        const V sum = a + b;
        if (!std::isfinite(sum)) {
            if (std::isnan(b)) fail("an edge's value is NaN");
            fail(std::isinf(b) ? "an edge's value is infinite" : "the value of a path overflows value_type");
        }
        return sum;
    } else if constexpr (is_lex<V>) {
        return {checked_sum(a.first, b.first), checked_sum(a.second, b.second)};
    } else {
        return static_cast<V>(a + b);
    }
}

// For adding a bound, which may well be the type's maximum.
template <class V>
V saturated_sum(const V& a, const V& b) {
    if constexpr (std::integral<V>) {
        V sum;
        if (!__builtin_add_overflow(a, b, &sum)) [[likely]] {
            return sum;
        }
        return b > 0 ? std::numeric_limits<V>::max() : std::numeric_limits<V>::min();
    } else if constexpr (std::floating_point<V>) {
        if (std::isnan(b)) fail("a bound or an estimate is NaN");
        return a + b;
    } else if constexpr (is_lex<V>) {
        return {saturated_sum(a.first, b.first), saturated_sum(a.second, b.second)};
    } else {
        return static_cast<V>(a + b);
    }
}

// The nearest V to a number that a hook gave in some other type. (Unary + turns characters into integers.)
template <class V, class Given>
V nearest(const Given& given) {
    if constexpr (std::integral<V> && std::integral<Given>) {
        if (std::cmp_less(+given, +std::numeric_limits<V>::min())) return std::numeric_limits<V>::min();
        if (std::cmp_greater(+given, +std::numeric_limits<V>::max())) return std::numeric_limits<V>::max();
    }
    return static_cast<V>(given);
}

template <class V, class Given>
V edge_value(const Given& given) {
    if constexpr (std::integral<V> && std::integral<Given>) {
        if (std::cmp_not_equal(+given, +nearest<V>(given))) fail("an edge's value overflows value_type");
    }
    return static_cast<V>(given);
}

template <class V>
std::optional<double> to_double(const std::optional<V>& value) {
    if constexpr (Number<V>) {
        if (value) return static_cast<double>(*value);
    }
    return std::nullopt;
}

template <Value V, sense Sense>
struct objective {
    static bool better(const V& a, const V& b) { return Sense == minimise ? a < b : b < a; }

    // Better by more than rounding. Without this, sums of the same edges in another order reopen states for ever.
    static bool improves(const V& a, const V& b) {
        if constexpr (std::floating_point<V>) {
            constexpr V noise = std::numeric_limits<V>::epsilon() * (sizeof(V) > sizeof(float) ? 256 : 2);
            return (Sense == minimise ? b - a : a - b) > noise * std::abs(b);
        } else {
            return better(a, b);
        }
    }

    // The infinity that stands for "no such edge" or "no way on".
    static bool hopeless([[maybe_unused]] const V& value) {
        if constexpr (std::floating_point<V>) {
            return value == (Sense == minimise ? 1 : -1) * std::numeric_limits<V>::infinity();
        } else {
            return false;
        }
    }
};

// The best of the values shown to it.
template <Value V, sense Sense>
class best_of {
public:
    void add(const V& value) {
        if (!objective<V, Sense>::better(value, best_) && any_) return;
        best_ = value;
        any_ = true;
    }
    void add(const best_of& other) {
        if (other) add(*other);
    }
    explicit operator bool() const { return any_; }
    const V& operator*() const { return best_; }

private:
    V best_{};
    bool any_ = false;
};

}  // namespace ramify::detail
