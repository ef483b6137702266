// The fields of a plain struct, so that it can be a key without a hash or an ==, and be saved without hooks.
#pragma once

#include <concepts>
#include <cstddef>
#include <ramify/detail/platform/requirements.hpp>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ramify::detail {

template <class T>
struct any_base_of {
    template <class Base>
        requires(std::is_base_of_v<Base, T> && !std::same_as<Base, T>)
    operator Base() const;  // NOLINT(google-explicit-constructor)
};

template <std::size_t = 0>
struct any_field {
    template <class T>
    operator T() const;  // NOLINT(google-explicit-constructor)
};

// 0 if T cannot be taken apart. Each {} starts exactly one field, even an array, so the longest list that compiles
// counts them, unless it ended at a field that {} cannot start.
// clang-format off
#define RAMIFY_FIELDS(COUNT, ...) \
    else if constexpr (requires { T{__VA_ARGS__}; }) return requires { T{__VA_ARGS__, any_field<>{}}; } ? 0 : COUNT;
template <class T>
consteval std::size_t field_count() {
    if constexpr (!std::is_aggregate_v<T> || !std::is_class_v<T> || requires { T{any_base_of<T>{}}; }) return 0;
    else if constexpr (requires { T{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }) return 0;
    RAMIFY_FIELDS(12, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(11, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(10, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(9, {}, {}, {}, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(8, {}, {}, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(7, {}, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(6, {}, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(5, {}, {}, {}, {}, {})
    RAMIFY_FIELDS(4, {}, {}, {}, {})
    RAMIFY_FIELDS(3, {}, {}, {})
    RAMIFY_FIELDS(2, {}, {})
    RAMIFY_FIELDS(1, {})
    else return 0;
}
#undef RAMIFY_FIELDS

template <class... Parts>
struct parts {};

// Returns visit(fields...). A mutable field is passed without const.
template <class T, class Visit>
auto with_fields(const T& object, Visit visit) {
    constexpr std::size_t count = field_count<T>();
    if constexpr (count == 1) { auto& [a] = object; return visit(a); }
    else if constexpr (count == 2) { auto& [a,b] = object; return visit(a,b); }
    else if constexpr (count == 3) { auto& [a,b,c] = object; return visit(a,b,c); }
    else if constexpr (count == 4) { auto& [a,b,c,d] = object; return visit(a,b,c,d); }
    else if constexpr (count == 5) { auto& [a,b,c,d,e] = object; return visit(a,b,c,d,e); }
    else if constexpr (count == 6) { auto& [a,b,c,d,e,f] = object; return visit(a,b,c,d,e,f); }
    else if constexpr (count == 7) { auto& [a,b,c,d,e,f,g] = object; return visit(a,b,c,d,e,f,g); }
    else if constexpr (count == 8) { auto& [a,b,c,d,e,f,g,h] = object; return visit(a,b,c,d,e,f,g,h); }
    else if constexpr (count == 9) { auto& [a,b,c,d,e,f,g,h,i] = object; return visit(a,b,c,d,e,f,g,h,i); }
    else if constexpr (count == 10) { auto& [a,b,c,d,e,f,g,h,i,j] = object; return visit(a,b,c,d,e,f,g,h,i,j); }
    else if constexpr (count == 11) { auto& [a,b,c,d,e,f,g,h,i,j,k] = object; return visit(a,b,c,d,e,f,g,h,i,j,k); }
    else if constexpr (count == 12) { auto& [a,b,c,d,e,f,g,h,i,j,k,l] = object; return visit(a,b,c,d,e,f,g,h,i,j,k,l); }
}
// clang-format on

struct any_union {
    template <class T>
        requires std::is_union_v<T>
    operator T() const;  // NOLINT(google-explicit-constructor)
};

template <class T, std::size_t... Before>
consteval bool union_after(std::index_sequence<Before...> /*unused*/) {
    return requires { T{any_field<Before>{}..., any_union{}}; };
}

template <class T, std::size_t... Place>
consteval bool has_union(std::index_sequence<Place...> /*unused*/) {
    return (union_after<T>(std::make_index_sequence<Place>{}) || ...);
}

// A struct whose fields can be visited. Trying that on one with an anonymous union would not compile.
template <class T>
concept Transparent = (field_count<T>() > 0) && !has_union<T>(std::make_index_sequence<field_count<T>()>{});

inline constexpr auto list_parts = []<class... Parts>(const Parts&... /*unused*/) { return parts<Parts...>{}; };

}  // namespace ramify::detail
