// Tells whether two states are the very same. The audit cannot ask key() or ==, since those are on trial.
#pragma once

#include <ramify/detail/fields.hpp>
#include <ramify/detail/key.hpp>
#include <ramify/detail/maybe.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>

namespace ramify::detail {

// A hash of all that a value holds, taken part by part so that padding stays out of it.
struct fingerprint {
    std::uint64_t hash = 1;
    std::size_t bytes = 0;
    bool whole = true;  // false if some part keeps its contents to itself

    // Its members are private, and clang cannot clear the padding between them.
    template <class T>
    fingerprint& add(const plain_optional<T>& part) {
        add(static_cast<bool>(part));
        return part ? add(*part) : *this;
    }

    template <class T>
    fingerprint& add(const T& part) {
        const auto add_all = [&](const auto&... each) { (add(each), ...); };
        if constexpr (std::has_unique_object_representations_v<T>) {
            add_bytes(&part, sizeof part);
        } else if constexpr (is_optional<T>) {
            add(part.has_value());
            if (part) add(*part);
        } else if constexpr (container<T>) {
            add_elements(part);
        } else if constexpr (requires { std::tuple_size<T>::value; }) {
            std::apply(add_all, part);
        } else if constexpr (field_count<T>() > 0) {
            with_fields(part, add_all);
        } else if constexpr (std::is_trivially_copyable_v<T>) {
            if constexpr (!std::is_empty_v<T>) add_padded(part);
        } else {
            if constexpr (Hashable<T>) hash = hash_of(part, hash);
            whole = false;
        }
        return *this;
    }

private:
    // Any other range may have members besides its elements.
    template <class T>
    static constexpr bool container =
        std::ranges::forward_range<const T> &&
        (std::is_array_v<T> || requires { typename T::allocator_type; } || requires { std::tuple_size<T>::value; });

    template <class T>
    void add_elements(const T& range) {
        add(std::ranges::distance(range));
        if constexpr (ByteRange<T>) {
            add_bytes(std::ranges::data(range), std::ranges::size(range) * sizeof(*std::ranges::data(range)));
        } else {
            for (const auto& each : range) add<std::ranges::range_value_t<const T>>(each);
        }
    }

    // Padding that stays can only keep equal states apart, which costs work but is never wrong.
    template <class T>
    void add_padded(T copy) {
#if __has_builtin(__builtin_clear_padding)
        __builtin_clear_padding(&copy);
#endif
        add_bytes(&copy, sizeof copy);
    }

    void add_bytes(const void* data, std::size_t size) {
        hash = mix_bytes(hash + 0x9E3779B9, data, size);
        bytes += size;
    }
};

}  // namespace ramify::detail
