// Replaces the global operator new with one that counts and can fail. Include it in one file of a program.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace support {

struct Allocations {
    std::atomic<long> made = 0;
    std::atomic<long> live = 0;
    std::atomic<long> failing = -1;  // the one with this number fails

    void* take(std::size_t bytes, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
        if (made++ == failing) return nullptr;
        ++live;
        const auto step = static_cast<std::size_t>(alignment);
        return std::aligned_alloc(step, (bytes / step + 1) * step);
    }

    [[gnu::noinline]] void give_back(void* block) {
        live -= block != nullptr;
        std::free(block);
    }
};

inline Allocations allocations;

inline void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

}  // namespace support

// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline
void* operator new(std::size_t n) { return support::or_throw(support::allocations.take(n)); }
void* operator new(std::size_t n, std::align_val_t a) { return support::or_throw(support::allocations.take(n, a)); }
void* operator new(std::size_t n, const std::nothrow_t&) noexcept { return support::allocations.take(n); }
void* operator new(std::size_t n, std::align_val_t a, const std::nothrow_t&) noexcept {
    return support::allocations.take(n, a);
}
void operator delete(void* block) noexcept { support::allocations.give_back(block); }
void operator delete(void* block, std::size_t) noexcept { support::allocations.give_back(block); }
void operator delete(void* block, std::align_val_t) noexcept { support::allocations.give_back(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { support::allocations.give_back(block); }
// NOLINTEND(misc-definitions-in-headers)
