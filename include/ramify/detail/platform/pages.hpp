// Large blocks of memory, straight from the system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/platform/requirements.hpp>

#if defined(__linux__) && !defined(RAMIFY_PORTABLE)
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace ramify::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

// Large blocks are mapped directly: they come zeroed and on huge pages, and grow without being copied.
// Each function gives null if the system refuses. They ask for a huge page more than they keep, so that where
// address space is limited some is left for the result.
#if defined(MREMAP_FIXED) && defined(MADV_HUGEPAGE) && !defined(RAMIFY_PORTABLE)
struct pages {
    static constexpr bool available = true;

    static void* map(std::size_t bytes) {
        void* wide = mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (wide == MAP_FAILED) return nullptr;
        const std::size_t skip = -reinterpret_cast<std::uintptr_t>(wide) % huge_page;
        char* aligned = static_cast<char*>(wide) + skip;
        if (skip > 0) munmap(wide, skip);
        munmap(aligned + bytes, huge_page - skip);
        madvise(aligned, bytes, MADV_HUGEPAGE);
        return aligned;
    }

    static void* grow(void* block, std::size_t bytes, std::size_t new_bytes) {
        if (resize(block, bytes, new_bytes, 0) != nullptr) return block;
        if (void* target = map(new_bytes)) {  // left to choose, the system might split the huge pages
            if (mremap(block, bytes, new_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, target) != MAP_FAILED) return target;
            unmap(target, new_bytes);
        }
        return resize(block, bytes, new_bytes, MREMAP_MAYMOVE);  // which needs no room for both at once
    }

    static void unmap(void* block, std::size_t bytes) { munmap(block, bytes); }

    // Gives back the whole pages within any block, whose contents are no longer needed.
    static void discard(void* block, std::size_t bytes) {
        const auto page = static_cast<std::size_t>(getpagesize());
        const std::size_t skip = -reinterpret_cast<std::uintptr_t>(block) % page;
        if (bytes > skip) madvise(static_cast<char*>(block) + skip, (bytes - skip) / page * page, MADV_DONTNEED);
    }

private:
    static void* resize(void* block, std::size_t bytes, std::size_t new_bytes, int flags) {
        void* wide = mremap(block, bytes, new_bytes + huge_page, flags);
        if (wide == MAP_FAILED) return nullptr;
        munmap(static_cast<char*>(wide) + new_bytes, huge_page);
        return wide;
    }
};
#else
struct pages {
    static constexpr bool available = false;
    static void* map(std::size_t /*bytes*/) { return nullptr; }
    static void* grow(void* /*block*/, std::size_t /*bytes*/, std::size_t /*new_bytes*/) { return nullptr; }
    static void unmap(void* /*block*/, std::size_t /*bytes*/) {}
    static void discard(void* /*block*/, std::size_t /*bytes*/) {}
};
#endif

}  // namespace ramify::detail
