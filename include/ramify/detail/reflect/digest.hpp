// A hash that is the same in every process and every release, for telling problems apart. Checkpoints store it, so it
// rests on nothing that a compiler or a library could change: not on std::hash, the names of types or padding.
#pragma once

#include <cstdint>
#include <cstring>
#include <ramify/detail/platform/floating.hpp>
#include <ramify/detail/reflect/equality.hpp>
#include <ramify/detail/reflect/writer.hpp>
#include <string_view>

namespace ramify::detail {

class checksum {
public:
    void add(std::uint64_t word) {
        sum_ = (sum_ ^ word) * 0x9E3779B97F4A7C15;
        sum_ ^= sum_ >> 32;
    }

    // Fills the last word up with zeros.
    [[gnu::noinline]] void add_words(const void* data, std::size_t size) {
        for (std::size_t at = 0; at < size; at += 8) {
            std::uint64_t word = 0;
            if (size - at >= 8) {
                std::memcpy(&word, static_cast<const char*>(data) + at, 8);
            } else {
                std::memcpy(&word, static_cast<const char*>(data) + at, size - at);
            }
            add(word);
        }
    }

    [[nodiscard]] std::uint64_t value() const { return sum_; }

private:
    std::uint64_t sum_ = 1;
};

// A hash of what a writer would be given.
class digest : public saver<digest> {
public:
    bool rounding = false;  // for computed numbers, whose last digits are up to the compiler
    std::size_t bytes = 0;

    [[gnu::noinline]] void raw(const void* data, std::size_t size) {
        sum_.add_words(data, size);
        sum_.add(size);
        bytes += size;
    }
    void text(std::string_view words) { raw(words.data(), words.size()); }
    [[nodiscard]] std::uint64_t value() const { return sum_.value(); }

    // Calls add(digest&, element) with a new digest for each element, and adds their sum, in which order is lost.
    void in_any_order(const auto& range, auto add) {
        std::uint64_t total = 0;
        for (const auto& each : range) {
            digest one;
            one.rounding = rounding;
            add(one, each);
            total += one.value();
            bytes += one.bytes;
        }
        put(total);
    }

private:
    friend saver;

    // A class whose padding cannot be told from its data is left out.
    template <class T>
    void put_bytes(const T& thing) {
        if constexpr (std::has_unique_object_representations_v<T>) {
            raw(std::addressof(thing), sizeof thing);
        } else if constexpr (std::floating_point<T>) {
            const auto exact = static_cast<double>(thing);
            put(is_nan(exact) ? std::bit_cast<std::uint64_t>(exact)
                              : canonical_bits(rounding ? static_cast<float>(exact) : exact));
        } else if constexpr (HasParts<T>) {
            each_part(thing, [&](const auto& part) { put(part); });
        }
    }

    template <class R>
    void put_elements(const R& range) {
        if constexpr (Unordered<R>) {
            in_any_order(range, [](digest& one, const auto& each) { one(each); });
        } else {
            put_each(range);
        }
    }

    checksum sum_;
};

// Adds all that can be seen of a value, whether or not it could be saved. False if some part of it is hidden: behind a
// pointer, in a class with private members, or in a mutable field, which may change while the problem does not.
template <class T>
bool add_visible(digest& sum, const T& thing) {
    bool all = true;
    const auto add = [&]<class Part>(Part& part) {
        all = std::is_const_v<Part> && add_visible(sum, std::as_const(part)) && all;
    };
    if constexpr (HasShape<T, shape::scalar> ||
                  (from_library<T>() && SavedAsBytes<T> && requires { thing.count(); })) {  // a bitset or a duration
        sum(thing);
    } else if constexpr (Sequence<T> && ByteRange<T>) {
        sum.raw(std::ranges::data(thing), std::ranges::size(thing) * sizeof(*std::ranges::data(thing)));
    } else if constexpr (Unordered<T>) {
        sum.in_any_order(thing, [&](digest& one, const auto& each) { all &= add_visible(one, each); });
    } else if constexpr (Composite<T>) {
        std::uint64_t count = 0;
        each_part(thing, [&](auto& part) {
            add(part);
            ++count;
        });
        sum(count);
    } else {
        all = std::is_empty_v<T>;
    }
    return all;
}

}  // namespace ramify::detail
