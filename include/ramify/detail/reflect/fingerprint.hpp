// Tells whether two values are the very same, without asking their key() or ==. The audit needs that to test those.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/reflect/hash.hpp>

namespace ramify::detail {

// A hash of all that a value holds, taken part by part so that padding stays out of it.
struct fingerprint {
    std::uint64_t hash = 1;
    std::size_t bytes = 0;
    bool whole = true;  // false if some part keeps its contents to itself

    template <class T>
    fingerprint& add(const T& part) {
        if constexpr (PaddingFree<T> && !Sequence<T>) {
            add_bytes(&part, sizeof part);
        } else if constexpr (Sequence<T> && ByteRange<T>) {
            add(std::ranges::size(part));
            add_bytes(std::ranges::data(part), std::ranges::size(part) * sizeof(*std::ranges::data(part)));
        } else if constexpr (Composite<T>) {
            if constexpr (Sequence<T>) add(std::ranges::distance(part));
            if constexpr (HasShape<T, shape::nullable>) add(static_cast<bool>(part));
            each_part(part, [&](const auto& each) { add(each); });
        } else if constexpr (std::is_trivially_copyable_v<T>) {
            if constexpr (!std::is_empty_v<T>) add_padded(part);
        } else {
            if constexpr (Hashable<T>) hash = hash_of(part, hash);
            whole = false;
        }
        return *this;
    }

private:
    // Padding that stays can only keep equal states apart, which costs work but is never wrong.
    template <class T>
    void add_padded(T copy) {
        clear_padding(copy);
        add_bytes(&copy, sizeof copy);
    }

    void add_bytes(const void* data, std::size_t size) {
        hash = mix_bytes(hash + 0x9E3779B9, data, size);
        bytes += size;
    }
};

}  // namespace ramify::detail
