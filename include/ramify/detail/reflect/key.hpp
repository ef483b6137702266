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

// A reference member shows in that its struct has no standard layout and no default constructor.
template <class T>
struct borrows
    : std::bool_constant<
          HasShape<T, shape::view> || std::same_as<T, const char*> || !std::same_as<T, std::unwrap_reference_t<T>> ||
          (HasShape<T, shape::fields> && !std::is_standard_layout_v<T> && !std::is_default_constructible_v<T>)> {};

// Whether any part of a key refers to data that the key does not own.
template <class T>
concept Borrows = anywhere_in<borrows, owned_t<T>>();

}  // namespace ramify::detail
