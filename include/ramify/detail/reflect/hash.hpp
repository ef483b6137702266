// Hashing any reasonable key, so that few models need a hash of their own.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <ramify/detail/reflect/equality.hpp>

namespace ramify::detail {

// Folds a word into a hash. Every bit of the word reaches both ends, so a user's poor hash does no harm.
inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
    return folded_product(word ^ hash, 0x9E3779B97F4A7C15);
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
concept HasHashValue = requires(const T& key) { static_cast<std::size_t>(hash_value(key)); };

// A class that brings its own hash_value() or std::hash.
template <class T>
concept HasOwnHash = HasShape<T, shape::fields, shape::derived, shape::opaque> &&
                     (HasHashValue<T> || requires(const T& key) { std::hash<T>{}(key); });

template <class T>
struct has_own_hash : std::bool_constant<HasOwnHash<T>> {};
template <class T>
concept HashedAsBytes = PlainBytes<T> && !anywhere_in<has_own_hash, T>();

template <class T, int Depth = 0>
consteval bool hashable() {
    if constexpr (HasOwnHash<T> || Depth == nesting_limit) {
        return true;
    } else if constexpr (Composite<T>) {
        return all_types(part_types<T>(), []<class Part>() { return hashable<Part, Depth + 1>(); });
    } else if constexpr (std::ranges::forward_range<const T>) {
        return hashable<std::ranges::range_value_t<const T>, Depth + 1>();
    } else {
        return PaddingFree<T> || std::is_scalar_v<T> || std::is_empty_v<T>;
    }
}

// A type that hash_of() and same_key() both take.
template <class T>
concept Hashable = hashable<std::remove_cvref_t<T>>() && comparable<std::remove_cvref_t<T>>();

template <class T>
std::uint64_t hash_of(const T& key, std::uint64_t hash = 0x243F6A8885A308D3);

template <class Range>
std::uint64_t hash_of_elements(const Range& range, std::uint64_t hash) {
    using element = std::ranges::range_value_t<const Range>;
    if constexpr (!HasShape<Range, shape::array>) {  // the length tells {0} from {0, 0}
        hash = mix(hash, static_cast<std::uint64_t>(std::ranges::distance(range)));
    }
    if constexpr (ByteRange<Range>) {
        return mix_bytes(hash, std::ranges::data(range), std::ranges::size(range) * sizeof(element));
    } else if constexpr (requires { typename Range::hasher; }) {
        std::uint64_t sum = 0;
        for (const element& each : range) sum += hash_of(each);
        return mix(hash, sum);
    } else {
        for (const auto& each : range) hash = hash_of<element>(each, hash);
        return hash;
    }
}

// A user's class with begin() is hashed by its elements. Leaving its other members out can only cost time.
template <class T>
std::uint64_t hash_of(const T& key, std::uint64_t hash) {
    if constexpr (HasOwnHash<T> && HasHashValue<T>) {
        return mix(hash, static_cast<std::uint64_t>(hash_value(key)));
    } else if constexpr (HasOwnHash<T>) {
        return mix(hash, std::hash<T>{}(key));
    } else if constexpr (std::floating_point<T>) {
        return mix(hash, canonical_bits(static_cast<double>(key)));
    } else if constexpr (HashedAsBytes<T>) {
        return mix_bytes(hash, &key, sizeof key);
    } else if constexpr (HasShape<T, shape::nullable>) {
        return key ? hash_of(*key, hash + 1) : mix(hash, 0);
    } else if constexpr (Product<T>) {
        each_part(key, [&](const auto& part) { hash = hash_of(part, hash); });
        return hash;
    } else if constexpr (std::ranges::forward_range<const T>) {
        return hash_of_elements(key, hash);
    } else {
        return hash;  // it is empty
    }
}

}  // namespace ramify::detail
