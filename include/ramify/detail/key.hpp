// Hashing and comparing any reasonable key, so that nobody has to write a hash.
#pragma once

#include <ramify/detail/fields.hpp>

#include <algorithm>  // with <iterator>, all of std::ranges that is used, and quicker to compile than <ranges>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// Folds a word into a hash. Every bit of the word reaches both ends, so a user's poor hash does no harm.
inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    word ^= hash;
#if defined(__SIZEOF_INT128__) && !defined(RAMIFY_PORTABLE)
    const __uint128_t product = static_cast<__uint128_t>(word) * golden;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
#else
    word = (word ^ word >> 32) * golden;
    word = (word ^ word >> 29) * golden;
    return word ^ word >> 32;
#endif
}

inline std::uint64_t mix_bytes(std::uint64_t hash, const void* data, std::size_t size) {
    const auto* bytes = static_cast<const unsigned char*>(data);
    std::uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        std::memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    if (size == 0) return hash;
    word = 0;
    std::memcpy(&word, bytes, size);
    return mix(hash, word);
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

// How a type is hashed, in order of preference.
enum class key_form { none, hash_value, std_hash, optional, range, tuple, fields, bytes };

template <class T>
consteval key_form form_of();

template <class T>
concept Hashable = form_of<std::remove_cvref_t<T>>() != key_form::none;

template <class... Parts>
consteval bool all_hashable(parts<Parts...> /*unused*/) {
    return (Hashable<Parts> && ...);
}

template <class... Parts>
consteval bool all_numbers(parts<Parts...> /*unused*/) {
    return (std::is_arithmetic_v<std::remove_all_extents_t<Parts>> && ...);
}

template <class T>
consteval key_form form_of() {
    constexpr auto only_if = [](bool usable, key_form form) { return usable ? form : key_form::none; };
    constexpr bool padding_free = std::has_unique_object_representations_v<T>;
    if constexpr (requires(const T& key) { static_cast<std::size_t>(hash_value(key)); }) {
        return key_form::hash_value;
    } else if constexpr (is_optional<T>) {
        return only_if(Hashable<typename T::value_type>, key_form::optional);
    } else if constexpr (requires(const T& key) { std::hash<T>{}(key); }) {
        return key_form::std_hash;
    } else if constexpr (std::ranges::forward_range<const T> && (field_count<T>() <= 1)) {
        return only_if(Hashable<std::ranges::range_value_t<const T>>, key_form::range);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        return only_if(all_hashable(elements_of<T>{}), key_form::tuple);
    } else if constexpr (field_count<T>() > 0) {
        if (padding_free && (all_numbers(fields_of<T>{}) || !all_hashable(fields_of<T>{}))) return key_form::bytes;
        return only_if(all_hashable(fields_of<T>{}), key_form::fields);
    } else {
        return only_if(padding_free, key_form::bytes);
    }
}

// Calls visit(parts...) with the elements of a tuple or the fields of a struct.
template <class T, class Visit>
auto with_parts(const T& key, Visit visit) {
    if constexpr (form_of<T>() == key_form::tuple) {
        return std::apply(visit, key);
    } else {
        return with_fields(key, visit);
    }
}

template <class R>
concept ByteRange = std::ranges::contiguous_range<const R> && std::integral<std::ranges::range_value_t<const R>>;

template <Hashable T>
std::uint64_t hash_of(const T& key, std::uint64_t hash = 0x243F6A8885A308D3);

template <class R>
std::uint64_t hash_of_range(const R& range, std::uint64_t hash) {
    using element = std::ranges::range_value_t<const R>;
    if constexpr (!std::is_trivially_copyable_v<R>) {  // the length varies, and tells {0} from {0, 0}
        hash = mix(hash, static_cast<std::uint64_t>(std::ranges::distance(range)));
    }
    if constexpr (ByteRange<R>) {
        return mix_bytes(hash, std::ranges::data(range), std::ranges::size(range) * sizeof(element));
    } else if constexpr (requires { typename R::hasher; }) {  // equal sets may list their members in any order
        std::uint64_t sum = 0;
        for (const element& each : range) sum += hash_of(each);
        return mix(hash, sum);
    } else {
        for (const auto& each : range) hash = hash_of<element>(each, hash);
        return hash;
    }
}

template <Hashable T>
std::uint64_t hash_of(const T& key, std::uint64_t hash) {
    constexpr key_form form = form_of<T>();
    if constexpr (form == key_form::hash_value) {
        return mix(hash, static_cast<std::uint64_t>(hash_value(key)));
    } else if constexpr (form == key_form::std_hash) {
        return mix(hash, std::hash<T>{}(key));
    } else if constexpr (form == key_form::optional) {
        return key ? hash_of(*key, hash + 1) : mix(hash, 0);
    } else if constexpr (form == key_form::range) {
        return hash_of_range(key, hash);
    } else if constexpr (form == key_form::bytes) {
        return mix_bytes(hash, &key, sizeof key);
    } else {
        return with_parts(key, [&](const auto&... part) {
            ((hash = hash_of(part, hash)), ...);
            return hash;
        });
    }
}

// Containers are compared by their elements because their own == compiles only if the elements have one.
template <Hashable T>
bool same_key(const T& a, const T& b) {
    constexpr key_form form = form_of<T>();
    constexpr bool has_equals = requires { static_cast<bool>(a == b); };
    if constexpr (form == key_form::optional) {
        return a && b ? same_key(*a, *b) : !a && !b;
    } else if constexpr (form == key_form::range && ByteRange<T>) {
        const std::size_t size = std::ranges::size(a) * sizeof(*std::ranges::data(a));
        return std::ranges::size(a) == std::ranges::size(b) &&
               (size == 0 || std::memcmp(std::ranges::data(a), std::ranges::data(b), size) == 0);
    } else if constexpr (form == key_form::range && !requires { typename T::hasher; }) {
        auto other = std::ranges::begin(b);
        for (const auto& each : a) {
            if (other == std::ranges::end(b) || !same_key<std::ranges::range_value_t<const T>>(each, *other++)) {
                return false;
            }
        }
        return other == std::ranges::end(b);
    } else if constexpr (form != key_form::tuple && has_equals) {
        return a == b;
    } else if constexpr (form == key_form::tuple || (form != key_form::bytes && field_count<T>() > 0)) {
        return with_parts(a, [&](const auto&... x) {
            return with_parts(b, [&](const auto&... y) { return (same_key(x, y) && ...); });
        });
    } else {
        static_assert(std::has_unique_object_representations_v<T>, "ramify: this key needs an operator==");
        return std::memcmp(&a, &b, sizeof a) == 0;
    }
}

// A key that can be kept: std::tie's references become values.
template <class T>
struct owned : std::type_identity<T> {};
template <class... Parts>
struct owned<std::tuple<Parts...>> : std::type_identity<std::tuple<std::remove_cvref_t<Parts>...>> {};

template <class T>
using owned_t = typename owned<std::remove_cvref_t<T>>::type;

}  // namespace ramify::detail
