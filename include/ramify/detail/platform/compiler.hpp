// What GCC and Clang offer beyond the standard. Under RAMIFY_PORTABLE, each has an equivalent in standard C++.
// The macros are private to the library.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <ramify/detail/platform/requirements.hpp>
#include <string_view>
#include <type_traits>

#ifndef __GNUC__
#include <source_location>
#endif

// For the thin layers between a model's `emit` and a driver's loop, which compilers otherwise leave as calls once the
// hooks inside them have grown. It goes before a member function, or after a lambda's parameters.
#if defined(__OPTIMIZE__) && !defined(RAMIFY_PORTABLE)
#define RAMIFY_INLINE __attribute__((always_inline))
#else
#define RAMIFY_INLINE
#endif

// For a function that is compiled as one piece with all that it calls. GCC does not do that for a clone of it. It is
// not for every driver, since it copies each large hook to every `emit`, which can take minutes.
#if defined(RAMIFY_PORTABLE)
#define RAMIFY_FLATTEN
#elif defined(__clang__)
#define RAMIFY_FLATTEN [[gnu::flatten, gnu::noinline]]
#else
#define RAMIFY_FLATTEN [[gnu::flatten, gnu::noinline, gnu::noclone]]
#endif

// [[likely]] for a part of a condition.
#ifdef RAMIFY_PORTABLE
#define RAMIFY_EXPECT(condition, usually) (condition)
#else
#define RAMIFY_EXPECT(condition, usually) __builtin_expect(condition, usually)
#endif

namespace ramify::detail {

template <class Work>
RAMIFY_FLATTEN auto flattened(Work work) {
    return work();
}

// Calls work(), which is compiled as one piece with all that it calls if `Wanted`.
template <bool Wanted, class Work>
auto flattened_if(Work work) {
    if constexpr (Wanted) {
        return flattened(work);
    } else {
        return work();
    }
}

// An object, so that argument-dependent look-up does not set it against Boost's function of the same name.
// Without the empty asm, GCC finds that a function which only prefetches does nothing, and drops the call.
inline constexpr auto prefetch = []([[maybe_unused]] const void* address, [[maybe_unused]] bool to_write = false) {
#ifndef RAMIFY_PORTABLE
    if (to_write) {  // not ?:, which crashes clang 14
        __builtin_prefetch(address, 1);
    } else {
        __builtin_prefetch(address);
    }
    __asm__ volatile("");
#endif
};

// Sets `sum`, which means nothing if it overflows.
template <std::integral T>
RAMIFY_INLINE inline bool add_overflows(T a, T b, T& sum) {
#ifdef RAMIFY_PORTABLE
    if (b > 0 ? a > std::numeric_limits<T>::max() - b : a < std::numeric_limits<T>::min() - b) return true;
    sum = static_cast<T>(a + b);
    return false;
#else
    return __builtin_add_overflow(a, b, &sum);
#endif
}

// A product in which every bit of `word` reaches both ends. `factor` is odd.
inline std::uint64_t folded_product(std::uint64_t word, std::uint64_t factor) {
#if defined(__SIZEOF_INT128__) && !defined(RAMIFY_PORTABLE)
    const __uint128_t product = static_cast<__uint128_t>(word) * factor;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
#else
    word = (word ^ word >> 32) * factor;
    word = (word ^ word >> 29) * factor;
    return word ^ word >> 32;
#endif
}

// Sets the padding of a trivially copyable object to zero. False if the compiler cannot do that, and some may be left.
template <class T>
bool clear_padding([[maybe_unused]] T& object) {
#if defined(__GNUC__) && !defined(__clang__) && !defined(RAMIFY_PORTABLE)
    __builtin_clear_padding(std::addressof(object));
    return true;
#else
    return std::has_unique_object_representations_v<T>;
#endif
}

// Whether the qualified name of T begins like this. The compiler writes T into the name of the function.
template <class T>
consteval bool name_begins_with(std::string_view prefix) {
#ifdef __GNUC__
    std::string_view name = __PRETTY_FUNCTION__;  // std::source_location lacks it in GCC 11 and Clang 14
    name.remove_prefix(name.find("T = ") + 4);
#else
    std::string_view name = std::source_location::current().function_name();
    name.remove_prefix(name.find("name_begins_with<") + 17);
    if (name.starts_with("class ") || name.starts_with("struct ")) name.remove_prefix(name.find(' ') + 1);
#endif
    return name.starts_with(prefix);
}

}  // namespace ramify::detail
