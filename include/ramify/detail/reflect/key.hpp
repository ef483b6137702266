// What a key must be like so that it can be kept after the state that made it is gone.
#pragma once

#include <ramify/detail/reflect/hash.hpp>
#include <tuple>

namespace ramify::detail {

// A key that can be kept: std::tie's references become values.
template <class T>
struct owned : std::type_identity<T> {};
template <class... Parts>
struct owned<std::tuple<Parts...>>
    : std::type_identity<std::tuple<typename owned<std::remove_cvref_t<Parts>>::type...>> {};
template <class First, class Second>
struct owned<std::pair<First, Second>>
    : std::type_identity<std::pair<typename owned<std::remove_cvref_t<First>>::type,
                                   typename owned<std::remove_cvref_t<Second>>::type>> {};
template <class T>
using owned_t = typename owned<std::remove_cvref_t<T>>::type;

template <class T, int Depth = 0>
consteval bool borrows();

// Initialises any base or field, unless that borrows.
template <int Depth, std::size_t>
struct any_owner {
    template <class T>
    operator T() const;  // NOLINT(google-explicit-constructor)
    template <class T>
        requires(borrows<std::remove_cv_t<T>, Depth>())
    operator T() const = delete;  // NOLINT(google-explicit-constructor)
};

// A struct that cannot be taken apart can still be initialised, which shows the types of its bases and fields.
template <class T, int Depth, std::size_t... Place>
consteval bool initialiser_borrows() {
    constexpr std::size_t count = sizeof...(Place);
    if constexpr (requires { T{any_field<Place>{}...}; } &&
                  (count == 64 || !requires { T{any_field<Place>{}..., any_field<>{}}; })) {
        return !requires { T{any_owner<Depth, Place>{}...}; };
    } else if constexpr (count < 64) {
        return initialiser_borrows<T, Depth, Place..., count>();
    } else {
        return false;
    }
}

// A reference member shows in that its struct has no standard layout, no default constructor and no assignment.
template <class T, int Depth>
consteval bool borrows() {
    if constexpr (HasShape<T, shape::view> || std::same_as<T, const char*> ||
                  !std::same_as<T, std::unwrap_reference_t<T>> ||
                  (std::is_aggregate_v<T> && std::is_class_v<T> && !std::is_standard_layout_v<T> &&
                   !std::is_default_constructible_v<T> && !std::is_move_assignable_v<T>)) {
        return true;
    } else if constexpr (Depth == nesting_limit) {
        return false;
    } else {
        const auto part_borrows = []<class Part>() { return borrows<Part, Depth + 1>(); };
        if constexpr (!HasShape<T, shape::opaque>) {
            return any_type(part_types<T>(), part_borrows);
        } else if constexpr (std::is_aggregate_v<T> && std::is_class_v<T>) {
            return initialiser_borrows<T, Depth + 1>();
        } else if constexpr (requires { requires !std::same_as<T, base_t<T>>; }) {
            return any_type(parts<base_t<T>>{}, part_borrows);
        } else {
            return any_type(wrapped<T>{}, part_borrows);
        }
    }
}

// Whether any part of a key refers to data that the key does not own.
template <class T>
concept Borrows = borrows<owned_t<T>>();

}  // namespace ramify::detail
