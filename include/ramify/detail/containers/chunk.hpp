// The memory behind a buffer. Nothing here depends on a type, so a program compiles it only once.
// What cannot have its memory throws out_of_memory, and changes nothing.
#pragma once

#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/platform/pages.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <new>

namespace ramify::detail {

struct chunk {
    void* data = nullptr;
    std::size_t bytes = 0;

    // Then it comes zeroed.
    static bool mapped(std::size_t bytes) { return pages::available && bytes >= huge_page; }

    static std::size_t round_up(std::size_t bytes) {
        return mapped(bytes) ? (bytes + huge_page - 1) / huge_page * huge_page : bytes;
    }

    [[gnu::noinline]] static chunk make(memory_budget& memory, std::size_t bytes, std::size_t alignment) {
        chunk made{nullptr, round_up(bytes)};
        memory.add(made.bytes, [&] {
            made.data = mapped(made.bytes)        ? pages::map(made.bytes)
                        : over_aligned(alignment) ? ::operator new(bytes, std::align_val_t{alignment}, std::nothrow)
                                                  : ::operator new(bytes, std::nothrow);
            return made.data != nullptr;
        });
        return made;
    }

    [[gnu::noinline]] static void release(memory_budget& memory, chunk old, std::size_t alignment) {
        if (old.data == nullptr) return;
        if (mapped(old.bytes)) {
            pages::unmap(old.data, old.bytes);
        } else {
            if (memory.limit < tight_limit && old.bytes >= worth_returning) pages::discard(old.data, old.bytes);
            if (over_aligned(alignment)) {  // not ?:, of which clang 19 runs both sides here
                ::operator delete(old.data, std::align_val_t{alignment});
            } else {
                ::operator delete(old.data);
            }
        }
        memory.remove(old.bytes);
    }

    // Replaces a chunk by one of at least `needed` bytes that begins with the same `used` ones.
    [[gnu::noinline]] static chunk grow(memory_budget& memory, chunk old, std::size_t used, std::size_t needed,
                                        std::size_t alignment) {
        if (mapped(old.bytes)) return remap(memory, old, needed);
        const chunk larger = make(memory, doubled(old, needed), alignment);
        if (used > 0) std::memcpy(larger.data, old.data, used);
        release(memory, old, alignment);
        return larger;
    }

    static std::size_t doubled(chunk old, std::size_t needed) { return std::max({needed, 2 * old.bytes, smallest}); }

private:
    static constexpr std::size_t smallest = 2048;

    // The allocator keeps the pages of what is freed. That comes to some MiB, which matters under a small limit.
    static constexpr std::size_t tight_limit = std::size_t{512} << 20;
    static constexpr std::size_t worth_returning = 64 << 10;

    static bool over_aligned(std::size_t alignment) { return alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__; }

    // By an eighth if there is room for that.
    static chunk remap(memory_budget& memory, chunk old, std::size_t needed) {
        chunk larger{nullptr, round_up(std::max(needed, old.bytes + old.bytes / 8))};
        if (larger.bytes - old.bytes > memory.room()) larger.bytes = round_up(needed);
        memory.add(larger.bytes - old.bytes, [&] {
            larger.data = pages::grow(old.data, old.bytes, larger.bytes);
            return larger.data != nullptr;
        });
        return larger;
    }
};

}  // namespace ramify::detail
