// Turns things into bytes. Numbers are in the machine's own order. A container is a 64-bit count and its elements, an
// optional a flag and its value, anything else its parts in turn.
#pragma once

#include <ramify/detail/reflect/savable.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <memory>
#include <type_traits>
#include <vector>

namespace ramify::detail {

// The argument of save(out). It takes things apart, and hands `Self` the pieces that are saved as bytes.
template <class Self>
class saver {
public:
    saver() = default;  // NOLINT(bugprone-crtp-constructor-accessibility)
    saver(const saver&) = delete;
    saver& operator=(const saver&) = delete;

    template <class... Things>
    void operator()(const Things&... things) {
        static_assert((Savable<Things> && ...),
                      "ramify: out was given a pointer, or something that needs a save(out) and load(in) of its own");
        (put(things), ...);
    }

protected:
    template <class T>
    void put(const T& thing) {
        constexpr saved_form form = saved_form_of<T>();
        auto& self = static_cast<Self&>(*this);
        if constexpr (form == saved_form::hooks) {
            thing.save(self);
        } else if constexpr (form == saved_form::bytes) {
            self.put_bytes(thing);
        } else if constexpr (form == saved_form::nullable) {
            put(static_cast<bool>(thing));
            if (thing) put(*thing);
        } else if constexpr (form == saved_form::container) {
            put(static_cast<std::uint64_t>(std::ranges::distance(thing)));
            self.put_elements(thing);
        } else if constexpr (form != saved_form::none) {
            each_part(thing, [&](const auto& part) { put(part); });
        }
    }

    template <class R>
    void put_each(const R& range) {
        for (const auto& each : range) put<std::ranges::range_value_t<R>>(each);
    }
};

// Appends to `bytes`, which its owner may empty at any time.
class writer : public saver<writer> {
public:
    explicit writer(std::vector<std::byte>& bytes) : bytes_(bytes) {}

    void raw(const void* data, std::size_t size) {
        if (size == 0) return;
        bytes_.resize(bytes_.size() + size);
        std::memcpy(std::to_address(bytes_.end()) - size, data, size);
    }

private:
    friend saver;

    void put_bytes(const auto& thing) { raw(std::addressof(thing), sizeof thing); }

    template <class R>
    void put_elements(const R& range) {
        if constexpr (Block<R>) {
            raw(std::ranges::data(range), std::ranges::size(range) * sizeof(element_t<R>));
        } else {
            put_each(range);
        }
    }

    std::vector<std::byte>& bytes_;
};

}  // namespace ramify::detail
