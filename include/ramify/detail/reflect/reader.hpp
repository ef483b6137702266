// Turns what a writer wrote back into things.
#pragma once

#include <ramify/detail/reflect/savable.hpp>
#include <ramify/error.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// The argument of load(in). Whatever the bytes are, it stays inside them and allocates in proportion to them.
class reader {
public:
    explicit reader(std::span<const std::byte> bytes) : rest_(bytes) {}
    reader(const reader&) = delete;
    reader& operator=(const reader&) = delete;

    template <class... Things>
    void operator()(Things&&... things) {
        static_assert(
            ((std::is_lvalue_reference_v<Things> && !std::is_const_v<std::remove_reference_t<Things>>) && ...),
            "ramify: in takes variables to fill, so load(in) is not const");
        static_assert((Savable<Things> && ...),
                      "ramify: in was given a pointer, or something that needs a save(out) and load(in) of its own");
        (get(things), ...);
    }

    template <class T>
    [[nodiscard]] T read() {
        if constexpr (SavedAsBytes<T>) {
            alignas(T) std::array<std::byte, sizeof(T)> bytes;
            raw(bytes.data(), sizeof(T));
            T& thing = *std::launder(reinterpret_cast<T*>(bytes.data()));
            check_flags(thing);  // before it is copied
            return std::move(thing);
        } else {
            T thing{};
            (*this)(thing);
            return thing;
        }
    }

    void raw(void* data, std::size_t size) {
        if (size > left()) damaged();
        if (size > 0) std::memcpy(data, rest_.data(), size);
        rest_ = rest_.subspan(size);
    }

    // Reads how many things follow, each of at least `least_bytes`.
    [[nodiscard]] std::size_t count(std::size_t least_bytes = 1) {
        const auto things = read<std::uint64_t>();
        if (things > left() / least_bytes) damaged();
        return static_cast<std::size_t>(things);
    }

    [[nodiscard]] std::size_t left() const { return rest_.size(); }

private:
    [[noreturn]] static void damaged() { fail("the saved data is damaged, or load() does not read what save() wrote"); }

    // Merely looking at a bool that is neither 0 nor 1 is undefined.
    template <class T>
    static void check_flags(const T& thing) {
        if constexpr (std::same_as<T, bool>) {
            if (*reinterpret_cast<const unsigned char*>(&thing) > 1) damaged();
        } else if constexpr (HasParts<T>) {
            each_part(thing, [](const auto& part) { check_flags(part); });
        }
    }

    template <class T>
    void get(T& thing) {
        constexpr saved_form form = saved_form_of<T>();
        if constexpr (form == saved_form::hooks) {
            thing.load(*this);
        } else if constexpr (form == saved_form::bytes) {
            raw(std::addressof(thing), sizeof thing);
            check_flags(thing);
        } else if constexpr (form == saved_form::nullable) {
            get_optional(thing);
        } else if constexpr (form == saved_form::container) {
            get_elements(thing);
        } else if constexpr (form != saved_form::none) {
            each_part(thing, [&]<class Part>(const Part& part) {
                // A bit-field is visited as a temporary copy, so filling it would not change the struct.
                if (HasShape<T, shape::fields> && !inside(thing, part)) {
                    fail("a struct with bit-fields or references needs save(out) and load(in)");
                }
                get(const_cast<Part&>(part));
            });
        }
    }

    static bool inside(const auto& whole, const auto& part) {
        const auto address = [](const auto& of) { return reinterpret_cast<std::uintptr_t>(std::addressof(of)); };
        return address(part) - address(whole) < sizeof whole;
    }

    template <class T>
    void get_optional(T& thing) {
        using content = std::remove_cvref_t<decltype(*thing)>;
        thing.reset();
        if (!read<bool>()) return;
        if constexpr (is_optional<T>) {
            thing.emplace(read<content>());
        } else {
            thing = std::make_unique<content>(read<content>());
        }
    }

    template <class R>
    void get_elements(R& range) {
        using element = element_t<R>;
        const std::size_t size = count(SavedAsBytes<element> ? sizeof(element) : 1);
        if constexpr (requires { range.max_size(); }) {
            if (size > range.max_size()) damaged();
        }
        range.clear();
        if constexpr (Block<R> && std::default_initializable<element> && requires { range.resize(size); }) {
            range.resize(size);
            raw(std::ranges::data(range), size * sizeof(element));
            for (const element& each : range) check_flags(each);
        } else {
            for (std::size_t i = 0; i < size; ++i) range.insert(range.end(), read<element>());
        }
    }

    std::span<const std::byte> rest_;
};

}  // namespace ramify::detail
