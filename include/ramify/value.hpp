// What edges and paths are worth.
#pragma once

#include <compare>
#include <concepts>
#include <iosfwd>
#include <ramify/detail/platform/requirements.hpp>
#include <type_traits>

namespace ramify {

enum class sense { minimise, maximise };
inline constexpr sense minimise = sense::minimise;
inline constexpr sense maximise = sense::maximise;

namespace detail {

// A number, or any type with +, < and a zero (T{}).
template <class T>
concept Value = std::semiregular<T> && !std::same_as<T, bool> && requires(const T& a) {
    static_cast<T>(a + a);
    { a < a } -> std::convertible_to<bool>;
};

}  // namespace detail

// Two objectives: `second` only breaks ties in `first`.
template <detail::Value A, detail::Value B>
struct lex {
    A first{};
    B second{};

    friend constexpr lex operator+(const lex& a, const lex& b) {
        return {static_cast<A>(a.first + b.first), static_cast<B>(a.second + b.second)};
    }
    friend constexpr bool operator<(const lex& a, const lex& b) {
        return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
    }
    friend constexpr auto operator<=>(const lex&, const lex&) = default;
};

template <class A, class B>
lex(A, B) -> lex<A, B>;

// The value of a path that is worth its largest edge, such as the most stacks that are ever open. No edge may be
// negative.
template <class T>
    requires std::is_arithmetic_v<T>
struct peak {
    T value{};

    peak() = default;
    constexpr peak(T amount) : value(amount) {}  // NOLINT(google-explicit-constructor)

    friend constexpr peak operator+(peak a, peak b) { return a.value < b.value ? b : a; }
    friend constexpr auto operator<=>(const peak&, const peak&) = default;

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, peak shown) {
        return out << +shown.value;
    }
};

namespace detail {

// A one-byte number would print as a character.
template <class V>
decltype(auto) printable(const V& value) {
    if constexpr (std::is_arithmetic_v<V>) {
        return +value;
    } else {
        return value;
    }
}

// The number in a peak, and any other value as it is.
template <class V>
const V& number_of(const V& value) {
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): callers use it at once
}
template <class T>
const T& number_of(const peak<T>& value) {
    return value.value;
}

template <class V>
struct number_in : std::type_identity<V> {};
template <class T>
struct number_in<peak<T>> : std::type_identity<T> {};
template <class V>
using number_t = typename number_in<V>::type;

template <class V>
inline constexpr bool is_peak = !std::same_as<number_t<V>, V>;

}  // namespace detail

template <class Traits, class A, class B>
auto operator<<(std::basic_ostream<char, Traits>& out, const lex<A, B>& both)
    -> decltype(out << both.first << both.second) {
    return out << '(' << detail::printable(both.first) << ", " << detail::printable(both.second) << ')';
}

}  // namespace ramify
