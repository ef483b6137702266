// The one way to take a value apart. Hashing, comparing, saving, digests and text are all built on it.
//
// A value is taken for its parts only where those are sure to be all that it holds. A user's class with begin() may
// have other members, and a derived class may have added some, so both are opaque.
#pragma once

#include <algorithm>  // with <iterator>, all of std::ranges that is used, and quicker to compile than <ranges>
#include <concepts>
#include <iterator>
#include <memory>
#include <optional>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/fields.hpp>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ramify::detail {

enum class shape {
    scalar,     // a number or an enumerator
    pointer,    // a pointer or a std::reference_wrapper: what it leads to is not part of the value
    view,       // a range that does not own its elements, such as a std::string_view
    nullable,   // a std::optional or a std::unique_ptr
    array,      // a range of fixed length
    container,  // any other range of the standard library or of Boost
    tuple,      // a std::pair or a std::tuple
    fields,     // a plain struct
    derived,    // a class that adds no data to one of those
    opaque,
};

// Whether T itself, and not just a base of it, belongs to the standard library or to Boost. Only its name can tell.
template <class T>
consteval bool from_library() {
    return name_begins_with<T>("std::") || name_begins_with<T>("boost::");
}

// The class from which T inherits swap(), which every container, tuple and optional has.
template <class Base>
Base* swapping_class(void (Base::*)(Base&));
template <class T>
using base_t = std::remove_pointer_t<decltype(detail::swapping_class(&T::swap))>;

// A derived class can put a small member into the padding at the end of its base, without growing.
template <class Base>
struct with_one_more_byte : Base {
    char byte;
};
template <class T, class Base>
concept AddsNothingTo = std::is_base_of_v<Base, T> && !std::same_as<Base, T> && sizeof(T) == sizeof(Base) &&
                        sizeof(with_one_more_byte<Base>) > sizeof(Base);

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

// A std::filesystem::path is a range of paths, and a boost::array is a plain struct.
template <class T>
concept RangeOfOthers = std::ranges::forward_range<const T> && !std::is_aggregate_v<T> &&
                        !std::same_as<std::ranges::range_value_t<const T>, T>;

template <class T>
consteval shape shape_of() {
    constexpr bool range = std::ranges::forward_range<const T>;
    constexpr bool sized = requires { std::tuple_size<T>::value; };
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        return shape::scalar;
    } else if constexpr (std::is_scalar_v<T> || !std::same_as<T, std::unwrap_reference_t<T>>) {
        return std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_class_v<T> ? shape::pointer
                                                                                         : shape::opaque;
    } else if constexpr (std::is_array_v<T>) {
        return shape::array;
    } else if constexpr (std::ranges::enable_borrowed_range<T>) {
        return range ? shape::view : shape::pointer;
    } else if constexpr (is_optional<T> ||
                         requires { requires std::same_as<T, std::unique_ptr<typename T::element_type>>; }) {
        return shape::nullable;
    } else if constexpr (from_library<T>() && (sized || RangeOfOthers<T>)) {
        return !range ? shape::tuple : sized ? shape::array : shape::container;
    } else if constexpr (Transparent<T>) {
        return shape::fields;
    } else if constexpr (requires { requires AddsNothingTo<T, base_t<T>> && std::derived_from<T, base_t<T>>; }) {
        return shape_of<base_t<T>>() == shape::opaque ? shape::opaque : shape::derived;
    } else {
        return shape::opaque;
    }
}

template <class T, shape... Shapes>
concept HasShape = ((shape_of<T>() == Shapes) || ...);

template <class T>
concept Sequence = HasShape<T, shape::view, shape::array, shape::container>;

// It has a fixed number of parts, of any types.
template <class T>
concept Product = HasShape<T, shape::tuple, shape::fields, shape::derived>;

template <class T>
concept Composite = Sequence<T> || Product<T> || HasShape<T, shape::nullable>;

// Equal containers of this kind may list their elements in any order.
template <class T>
concept Unordered = HasShape<T, shape::container> && requires { typename T::hasher; };

// Returns visit(parts...).
template <Product T, class Visit>
auto with_parts(const T& whole, Visit visit) {
    if constexpr (HasShape<T, shape::tuple>) {
        return std::apply(visit, whole);
    } else if constexpr (HasShape<T, shape::fields>) {
        return with_fields(whole, visit);
    } else {
        return visit(static_cast<const base_t<T>&>(whole));
    }
}

// Calls visit(part) for each element, each field, or the content.
template <Composite T, class Visit>
void each_part(const T& whole, Visit visit) {
    if constexpr (Product<T>) {
        with_parts(whole, [&](auto&&... part) { (visit(part), ...); });
    } else if constexpr (Sequence<T>) {
        // Naming the type turns the proxies of a std::vector<bool> into bools.
        for (const std::ranges::range_value_t<const T>& part : whole) visit(part);
    } else if (whole) {
        visit(std::as_const(*whole));
    }
}

// The types of a value's parts.
template <class T>
consteval auto part_types() {
    if constexpr (Product<T>) {
        return decltype(with_parts(std::declval<const T&>(), list_parts)){};
    } else if constexpr (Sequence<T>) {
        return parts<std::ranges::range_value_t<const T>>{};
    } else if constexpr (Composite<T>) {
        return parts<std::remove_cvref_t<decltype(*std::declval<const T&>())>>{};
    } else {
        return parts<>{};
    }
}

// Whether `test`, a lambda with one template parameter, holds for all of these types, or for any.
template <class... Parts>
constexpr bool all_types(parts<Parts...> /*unused*/, [[maybe_unused]] auto test) {
    return (test.template operator()<Parts>() && ...);
}
template <class... Parts>
constexpr bool any_type(parts<Parts...> /*unused*/, [[maybe_unused]] auto test) {
    return (test.template operator()<Parts>() || ...);
}

// The types in a library's wrapper, such as a std::variant or a std::stack, whose values cannot be visited.
template <class T>
struct wrapped : parts<> {};
template <template <class...> class Wrapper, class... Types>
    requires(
        from_library<Wrapper<Types...>>() && requires { typename base_t<Wrapper<Types...>>; } &&
        !requires { typename Wrapper<Types...>::element_type; })
struct wrapped<Wrapper<Types...>> : parts<std::remove_cv_t<Types>...> {};

// A type that is nested deeper than this is taken to contain itself.
inline constexpr int nesting_limit = 10;

// Whether Test<U>::value holds for T, or for the type U of any part of it at any depth.
template <template <class> class Test, class T, int Depth = 0>
consteval bool anywhere_in() {
    if constexpr (Test<T>::value || Depth == nesting_limit) {
        return Test<T>::value;
    } else {
        return any_type(part_types<T>(), []<class Part>() { return anywhere_in<Test, Part, Depth + 1>(); });
    }
}

}  // namespace ramify::detail
