// Arithmetic on values: which is better, and sums that never wrap round.
#pragma once

#include <algorithm>
#include <ramify/detail/model/optional.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/platform/floating.hpp>
#include <ramify/error.hpp>
#include <ramify/value.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <class T>
inline constexpr bool is_lex = false;
template <class A, class B>
inline constexpr bool is_lex<lex<A, B>> = true;

// Whether a worse way to a state can still end in a tie.
template <class V>
inline constexpr bool has_peak = is_peak<V>;
template <class A, class B>
inline constexpr bool has_peak<lex<A, B>> = has_peak<A> || has_peak<B>;

// Whether the better of two values stays no worse when the same is added to both.
template <class V>
inline constexpr bool keeps_order = true;
template <class A, class B>
inline constexpr bool keeps_order<lex<A, B>> = !has_peak<A> && keeps_order<B>;

template <class V>
V checked_sum(const V& a, const V& b) {
    if constexpr (std::integral<V>) {
        V sum;
        if (add_overflows(a, b, sum)) fail("the value of a path overflows value_type");
        return sum;
    } else if constexpr (std::floating_point<V>) {
        const V sum = a + b;
        if (!is_finite(sum)) {
            if (is_nan(b)) fail("an edge's value is NaN");
            fail(is_infinite(b) ? "an edge's value is infinite" : "the value of a path overflows value_type");
        }
        return sum;
    } else if constexpr (is_lex<V>) {
        return {checked_sum(a.first, b.first), checked_sum(a.second, b.second)};
    } else if constexpr (is_peak<V>) {
        if (b < V{}) fail("an edge is negative, which a peak cannot allow for");
        return a + checked_sum(number_t<V>{}, b.value);
    } else {
        return static_cast<V>(a + b);
    }
}

// For adding a bound, which may well be the type's maximum.
template <class V>
V saturated_sum(const V& a, const V& b) {
    if constexpr (std::integral<V>) {
        V sum;
        if (!add_overflows(a, b, sum)) [[likely]] {
            return sum;
        }
        return b > 0 ? std::numeric_limits<V>::max() : std::numeric_limits<V>::min();
    } else if constexpr (std::floating_point<V>) {
        if (is_nan(b)) fail("a bound or an estimate is NaN");
        return a + b;
    } else if constexpr (is_lex<V>) {
        return {saturated_sum(a.first, b.first), saturated_sum(a.second, b.second)};
    } else if constexpr (is_peak<V>) {
        return a + saturated_sum(number_t<V>{}, b.value);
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
    } else if constexpr (std::integral<V> && std::floating_point<Given>) {
        if (given <= static_cast<Given>(std::numeric_limits<V>::min())) return std::numeric_limits<V>::min();
        if (given >= static_cast<Given>(std::numeric_limits<V>::max())) return std::numeric_limits<V>::max();
    }
    if constexpr (is_peak<V> && Number<Given>) {
        return nearest<number_t<V>>(given);
    } else {
        return static_cast<V>(given);
    }
}

template <class V, class Given>
V edge_value(const Given& given) {
    if constexpr (std::integral<number_t<V>> && std::integral<Given>) {
        if (std::cmp_not_equal(+given, +nearest<number_t<V>>(given))) fail("an edge's value overflows value_type");
    }
    return nearest<V>(given);
}

// A value times a factor, as near as the type comes. Only a number can have a factor other than 1.
template <class V>
V scaled(const V& value, [[maybe_unused]] double factor) {
    if constexpr (Number<V>) {
        if (factor != 1) return nearest<V>(static_cast<double>(value) * factor);
    }
    return value;
}

template <class V>
std::optional<double> to_double(const std::optional<V>& value) {
    if constexpr (Number<number_t<V>>) {
        if (value) return static_cast<double>(number_of(*value));
    }
    return std::nullopt;
}

// ---- Rounding ----

// The relative error of one floating operation on a value. It is 0 where sums are exact.
template <class V>
inline constexpr double epsilon_of = 0;
template <std::floating_point V>
inline constexpr double epsilon_of<V> = static_cast<double>(std::numeric_limits<V>::epsilon());
template <class A, class B>
inline constexpr double epsilon_of<lex<A, B>> = std::max(epsilon_of<A>, epsilon_of<B>);

// The relative difference below which any two values tie. A float has too few digits to spare as many as a double.
template <class V>
inline constexpr double noise_of = epsilon_of<V> * (epsilon_of<V> < epsilon_of<float> ? 256 : 8);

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

// Less by so much that no rounding, in our sums or in a user's formula, can be the cause. That is the test before a
// model is called wrong. `rounding` is the absolute error that is known to be possible beyond that.
template <class V>
bool clearly_less(const V& a, const V& b, [[maybe_unused]] double rounding = 0) {
    if constexpr (std::floating_point<V>) {
        if (is_infinite(a) || is_infinite(b)) return a < b;
        constexpr double relative = sizeof(V) > sizeof(float) ? 1e-9 : 1e-4;
        return static_cast<double>(b - a) > relative * std::max(magnitude(a), magnitude(b)) + rounding;
    } else if constexpr (is_lex<V>) {
        if (clearly_less(a.first, b.first, rounding)) return true;
        return epsilon_of<decltype(a.first)> == 0 && !(b.first < a.first) && clearly_less(a.second, b.second, rounding);
    } else {
        return a < b;
    }
}

template <Value V, sense Sense>
struct objective {
    static bool better(const V& a, const V& b) { return Sense == minimise ? a < b : b < a; }

    // Better by more than rounding. Without this, sums of the same edges in another order reopen states for ever.
    // `rounding` is the absolute error that is known to be possible beyond the usual noise. A difference of 1 always
    // counts where the type holds every whole number.
    static bool improves(const V& a, const V& b, [[maybe_unused]] double rounding = 0) {
        if constexpr (std::floating_point<V>) {
            constexpr V whole_numbers_end = 2 / std::numeric_limits<V>::epsilon();
            const V gain = Sense == minimise ? b - a : a - b;
            const V tie = static_cast<V>(noise_of<V>) * std::abs(b) + static_cast<V>(rounding);
            return gain > tie || (gain >= 1 && std::abs(b) <= whole_numbers_end);
        } else if constexpr (is_lex<V> && epsilon_of<V> > 0) {
            using first = objective<decltype(a.first), Sense>;
            using second = objective<decltype(a.second), Sense>;
            return first::improves(a.first, b.first, rounding) ||
                   (!first::improves(b.first, a.first, rounding) && second::improves(a.second, b.second, rounding));
        } else {
            return better(a, b);
        }
    }

    // Whether any of a set of values, of which `best` is the best, may improve on `b`. If a first objective is
    // rounded, one that comes later by a hair may win on the second.
    static bool may_improve(const V& best, const V& b, double rounding = 0) {
        if constexpr (is_lex<V>) {
            using first = decltype(b.first);
            if (epsilon_of<first> > 0) return !objective<first, Sense>::improves(b.first, best.first, rounding);
        }
        return improves(best, b, rounding);
    }

    // Whether `a` is no worse than `b`, give or take the rounding of thousands of sums. It only orders work.
    static bool nearly_as_good(const V& a, const V& b) { return !improves(b, a, 128 * noise_of<V> * magnitude(b)); }

    // An estimate as a value: a fraction is rounded to the worse side, unless it is so small as to be a rounding error.
    template <class Given>
    static V rounded(const Given& given) {
        if constexpr (std::integral<V> && std::floating_point<Given>) {
            if (is_nan(given)) fail("a bound or an estimate is NaN");
            const auto exact = static_cast<double>(given);
            return nearest<V>(Sense == minimise ? std::ceil(exact - 1e-6) : std::floor(exact + 1e-6));
        } else {
            return nearest<V>(given);
        }
    }

    // The infinity that stands for "no such edge" or "no way on".
    static bool hopeless([[maybe_unused]] const V& value) {
        if constexpr (std::floating_point<number_t<V>>) {
            return is_infinite(number_of(value)) && (number_of(value) > 0) == (Sense == minimise);
        } else {
            return false;
        }
    }
};

// The best of the values shown to it, if there were any.
template <Value V, sense Sense>
class best_of : public plain_optional<V> {
public:
    void add(const V& value) {
        if (RAMIFY_EXPECT((!objective<V, Sense>::better(value, this->value_)), true) && RAMIFY_EXPECT(this->set_, true))
            return;
        this->value_ = value;
        this->set_ = true;
    }
    void add(const best_of& other) {
        if (other) add(*other);
    }
};

}  // namespace ramify::detail
