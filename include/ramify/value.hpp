// What edges and paths are worth.
#pragma once

#include <compare>
#include <concepts>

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

}  // namespace ramify
