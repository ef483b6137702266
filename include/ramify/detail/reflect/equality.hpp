// When two keys are the same: the user's == decides, and without one they are compared part by part.
#pragma once

#include <cstring>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/platform/floating.hpp>
#include <ramify/detail/reflect/shape.hpp>
#include <ramify/error.hpp>

namespace ramify::detail {
namespace equality_test {

// Overload resolution prefers an == that was written for T to this one, and this one to an == that T inherits.
struct not_its_own {};
template <class T>
not_its_own operator==(const T&, const T&);

template <class T>
concept LacksOwn = requires(T& a) {
    { a == a } -> std::same_as<not_its_own>;
};

}  // namespace equality_test

// Converts to a base that holds all of T's data.
template <class T>
struct whole_base_of {
    template <class Base>
        requires AddsNothingTo<T, Base>
    operator const Base&() const;  // NOLINT(google-explicit-constructor)
};

// A class with an == that covers all its data. An inherited == counts only if the class adds no data to that base.
template <class T>
concept HasOwnEquals =
    HasShape<T, shape::fields, shape::derived, shape::opaque> && requires(const T& a) { static_cast<bool>(a == a); } &&
    (!equality_test::LacksOwn<const T> ||
     (HasShape<T, shape::opaque> &&
      (requires(const T& a) { a == whole_base_of<T>{}; } ||
       (std::is_aggregate_v<T> && requires { T{any_base_of<T>{}}; } &&
        !requires { T{any_base_of<T>{}, {}}; } && !requires { T{any_base_of<T>{}, any_field<>{}}; }))));

// A class with an ==, its own or that of a base which holds all its data, that cannot take const operands.
template <class T>
concept HasNonConstEquals =
    HasShape<T, shape::fields, shape::derived, shape::opaque> && !from_library<T>() &&
    equality_test::LacksOwn<const T> && (!equality_test::LacksOwn<T> || requires(T& a) { a == whole_base_of<T>{}; });

// Whether same_key() would pass over such an == in T or in a part of it.
template <class T, int Depth = 0>
consteval bool ignores_equals() {
    if constexpr (HasOwnEquals<T> || Depth == nesting_limit) {
        return false;
    } else {
        return HasNonConstEquals<T> ||
               any_type(part_types<T>(), []<class Part>() { return ignores_equals<Part, Depth + 1>(); });
    }
}

// Whether the == of a user's class has a say in comparing T. The hash cannot know what that == ignores.
template <class T>
struct has_users_equals : std::bool_constant<HasOwnEquals<T> && !from_library<T>()> {};
template <class T>
concept ComparedByUser = anywhere_in<has_users_equals, T>();

inline constexpr const char* unequal_to_itself = "a key is not equal to itself by its ==, as when it holds a NaN";

template <class T>
concept PaddingFree = std::has_unique_object_representations_v<T>;

// A contiguous range whose elements are equal exactly when their bytes are.
template <class T>
concept ByteRange = std::ranges::contiguous_range<const T> && std::integral<std::ranges::range_value_t<const T>>;

// Only a type whose equal values have equal bytes can be compared, or hashed, as a block of memory.
template <class T>
struct has_meaning_beyond_bytes
    : std::bool_constant<HasShape<T, shape::view, shape::nullable, shape::container> ||
                         (HasShape<T, shape::opaque> && std::ranges::forward_range<const T>)> {};
template <class T>
concept PlainBytes = PaddingFree<T> && !anywhere_in<has_meaning_beyond_bytes, T>();

template <class T, int Depth = 0>
consteval bool comparable() {
    if constexpr (HasOwnEquals<T> || Depth == nesting_limit) {
        return true;
    } else if constexpr (Composite<T>) {
        return all_types(part_types<T>(), []<class Part>() { return comparable<Part, Depth + 1>(); });
    } else {
        return PaddingFree<T> || std::is_scalar_v<T> || std::is_empty_v<T>;
    }
}

template <class T>
bool same_key(const T& a, const T& b);

template <class Range>
bool same_elements(const Range& a, const Range& b) {
    if constexpr (ByteRange<Range>) {
        const std::size_t bytes = std::ranges::size(a) * sizeof(*std::ranges::data(a));
        return std::ranges::size(a) == std::ranges::size(b) &&
               (bytes == 0 || std::memcmp(std::ranges::data(a), std::ranges::data(b), bytes) == 0);
    } else {
        auto other = std::ranges::begin(b);
        for (const auto& each : a) {
            if (other == std::ranges::end(b)) return false;
            if (!same_key<std::ranges::range_value_t<const Range>>(each, *other++)) return false;
        }
        return other == std::ranges::end(b);
    }
}

// Two objects with the same elements and other bytes may differ in a member, or only in room that is not in use.
template <class T>
bool same_opaque_range(const T& a, const T& b) {
    if (std::memcmp(&a, &b, sizeof a) == 0) return true;
    if (same_elements(a, b)) fail("a key with begin() holds more than its elements, so it needs an operator==");
    return false;
}

// Containers are compared by their elements, because their own == compiles only if the elements have one.
template <class T>
bool same_key(const T& a, const T& b) {
    if constexpr (std::floating_point<T>) {
        return a == b || (is_nan(a) && is_nan(b));
    } else if constexpr (HasOwnEquals<T> || Unordered<T> || std::is_scalar_v<T>) {
        return static_cast<bool>(a == b);
    } else if constexpr (HasShape<T, shape::nullable>) {
        return a && b ? same_key(*a, *b) : !a && !b;
    } else if constexpr (Sequence<T>) {
        return same_elements(a, b);
    } else if constexpr (Product<T> && (!PlainBytes<T> || ComparedByUser<T>)) {
        return with_parts(a, [&](const auto&... x) {
            return with_parts(b, [&](const auto&... y) { return (same_key(x, y) && ...); });
        });
    } else if constexpr (!Product<T> && std::ranges::forward_range<const T>) {
        return same_opaque_range(a, b);
    } else {
        return std::is_empty_v<T> || std::memcmp(&a, &b, sizeof a) == 0;
    }
}

}  // namespace ramify::detail
