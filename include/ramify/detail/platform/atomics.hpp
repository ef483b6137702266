// Relaxed atomic operations on plain integers. std::atomic_ref does the same, but libc++ has it only from version 19
// on.
#pragma once

#include <atomic>
#include <ramify/detail/platform/compiler.hpp>

namespace ramify::detail {

#if defined(RAMIFY_PORTABLE) && defined(__cpp_lib_atomic_ref)

template <class T>
T load_relaxed(T& shared) {
    return std::atomic_ref(shared).load(std::memory_order_relaxed);
}
template <class T>
void store_relaxed(T& shared, T value) {
    std::atomic_ref(shared).store(value, std::memory_order_relaxed);
}
template <class T>
void or_relaxed(T& shared, T bits) {
    std::atomic_ref(shared).fetch_or(bits, std::memory_order_relaxed);
}

#else

template <class T>
T load_relaxed(T& shared) {
    return __atomic_load_n(&shared, __ATOMIC_RELAXED);
}
template <class T>
void store_relaxed(T& shared, T value) {
    __atomic_store_n(&shared, value, __ATOMIC_RELAXED);
}
template <class T>
void or_relaxed(T& shared, T bits) {
    __atomic_fetch_or(&shared, bits, __ATOMIC_RELAXED);
}

#endif

}  // namespace ramify::detail
