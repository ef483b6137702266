// Which types can be turned into bytes, and how. writer.hpp and reader.hpp do it.
#pragma once

#include <ramify/detail/fields.hpp>
#include <ramify/detail/key.hpp>
#include <ramify/state.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// In order of preference. An `array` has a fixed length, and a `container` is emptied and filled again.
enum class saved_form { none, hooks, bytes, optional, array, container, tuple, fields };

// A type that is nested deeper is taken to contain itself, and needs hooks.
inline constexpr int nesting_limit = 10;

template <class T, int Room = nesting_limit>
consteval saved_form saved_form_of();

template <class T>
concept Savable = saved_form_of<std::remove_cvref_t<T>>() != saved_form::none;

// Saved as exactly its sizeof(T) bytes.
template <class T>
concept SavedAsBytes = saved_form_of<std::remove_cvref_t<T>>() == saved_form::bytes;

template <class T>
concept FixedRange = std::is_array_v<T> || (std::ranges::range<T> && requires { std::tuple_size<T>::value; });

template <class T>
concept Container = !std::is_aggregate_v<T> && requires(T& all, std::ranges::range_value_t<T> one) {
    all.clear();
    all.insert(all.end(), std::move(one));
};

template <class T>
concept Nullable = is_optional<T> || std::same_as<T, std::unique_ptr<typename T::element_type>>;

// What a container is filled from: a map's pairs have constant keys.
template <class T>
struct fillable : std::type_identity<T> {};
template <class K, class V>
struct fillable<std::pair<const K, V>> : std::type_identity<std::pair<K, V>> {};

template <class R>
using element_t = typename fillable<std::ranges::range_value_t<R>>::type;

// Whether one can be read without one to read into.
template <class T, int Room>
consteval bool made_from_bytes() {
    constexpr saved_form form = saved_form_of<T, Room>();
    return form == saved_form::bytes || (form != saved_form::none && std::default_initializable<T>);
}

template <class T>
concept Readable = made_from_bytes<T, nesting_limit>();

// The form of a T that is made of these parts.
template <class T, int Room, class... Parts>
consteval saved_form whole_form(saved_form by_parts, parts<Parts...> /*unused*/) {
    if (std::is_trivially_copyable_v<T> && ((saved_form_of<Parts, Room>() == saved_form::bytes) && ...)) {
        return saved_form::bytes;
    }
    return ((saved_form_of<Parts, Room>() != saved_form::none) && ...) ? by_parts : saved_form::none;
}

// An address means nothing to another process.
template <class T>
concept Address = std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::ranges::enable_borrowed_range<T> ||
                  !std::same_as<T, std::unwrap_reference_t<T>>;

template <class T, int Room>
consteval saved_form saved_form_of() {
    if constexpr (Room == 0 || Address<T>) {
        return saved_form::none;
    } else if constexpr (std::invocable<save_hook, const T&, any_archive&> &&
                         std::invocable<load_hook, T&, any_archive&>) {
        return saved_form::hooks;
    } else if constexpr (Nullable<T>) {
        return made_from_bytes<std::remove_cvref_t<decltype(*std::declval<T&>())>, Room - 1>() ? saved_form::optional
                                                                                               : saved_form::none;
    } else if constexpr (FixedRange<T>) {
        return whole_form<T, Room - 1>(saved_form::array, parts<std::ranges::range_value_t<T>>{});
    } else if constexpr (Container<T>) {
        return made_from_bytes<element_t<T>, Room - 1>() ? saved_form::container : saved_form::none;
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        return whole_form<T, Room - 1>(saved_form::tuple, elements_of<T>{});
    } else if constexpr (Transparent<T>) {
        return whole_form<T, Room - 1>(saved_form::fields, fields_of<T>{});
    } else {
        return std::is_trivially_copyable_v<T> ? saved_form::bytes : saved_form::none;
    }
}

// Calls visit(part) for each element of an array or a tuple, or each field of a struct.
template <class T, class Visit>
void each_part(const T& whole, Visit visit) {
    const auto all = [&](const auto&... part) { (visit(part), ...); };
    if constexpr (FixedRange<T>) {
        for (const auto& part : whole) visit(part);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        std::apply(all, whole);
    } else {
        with_fields(whole, all);
    }
}

template <class T>
concept HasParts = FixedRange<T> || Transparent<T>;

template <class R>
concept Block = std::ranges::contiguous_range<R> && SavedAsBytes<element_t<R>>;

}  // namespace ramify::detail
