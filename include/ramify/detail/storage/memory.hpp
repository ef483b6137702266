// Where the library's storage comes from, and how it is counted against the memory limit.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <ramify/detail/storage/system_memory.hpp>

#if defined(__linux__) && !defined(RAMIFY_PORTABLE)
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace ramify::detail {

// The library's storage cannot grow. A search catches this and stops, but lets a hook's own bad_alloc pass.
struct out_of_memory : std::bad_alloc {};

// For the library's small allocations, which are not counted. `allocate` must call no hook.
template <class Allocate>
auto own_allocation(Allocate allocate) {
    try {
        return allocate();
    } catch (const std::bad_alloc&) {
        throw out_of_memory{};
    }
}

template <class T, class... Args>
std::unique_ptr<T> make_own(Args&... args) {
    return own_allocation([&] { return std::make_unique<T>(args...); });
}

// Adds make() to a vector until it has so many elements.
template <class Vector, class Make>
void grow_to(Vector& list, std::size_t count, Make make) {
    while (list.size() < count) own_allocation([&] { list.push_back(make()); });
}

// The limit of a search that was given none, and holds so many bytes. Linux would kill it rather than refuse it more.
[[gnu::cold, gnu::noinline]] inline std::size_t default_limit(std::size_t held) {
    constexpr double share = 0.8;
    constexpr auto most = static_cast<double>(std::numeric_limits<std::size_t>::max()) / 2;
    const double available = own_allocation([] { return available_memory(); });
    return static_cast<std::size_t>(std::min(share * (static_cast<double>(held) + std::min(available, most)), most));
}

// A search that holds less than this does not ask the system what is available.
inline constexpr std::size_t large_search = std::size_t{16} << 20;

// Threads share it, which costs little: it is touched only when something grows.
class meter {
public:
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    std::size_t limit = unlimited;
    std::atomic<std::size_t> ceiling = unlimited;  // a second limit, for memory that others take: see resident.hpp

    std::atomic<std::size_t> promised = 0;  // the part of used() that is set aside, and not yet taken

    // Call before each run.
    void begin(std::size_t given_limit) {
        limit = given_limit;
        default_limit_.store(unlimited, std::memory_order_relaxed);
        next_look_.store(large_search, std::memory_order_relaxed);
    }

    // The limit, as it would be if so many more bytes were wanted. Others take memory too, so a default one is looked
    // up again whenever the search has grown by an eighth.
    std::size_t limit_for(std::size_t wanted) {
        const std::size_t total = used_ + std::min(wanted, unlimited / 4);
        if (limit == unlimited && total > next_look_) {
            next_look_ = total + total / 8;
            default_limit_ = default_limit(used_ - std::min<std::size_t>(used_, promised));
        }
        return std::min<std::size_t>(limit, default_limit_);
    }

    [[nodiscard]] std::size_t room_for(std::size_t wanted) {
        limit_for(wanted);
        return room();
    }

    [[nodiscard]] std::size_t used() const { return used_; }
    [[nodiscard]] std::size_t peak() const { return peak_; }
    [[nodiscard]] std::size_t room() const { return room_after(used_); }

    // Counts the bytes, or throws if there is no room for them or obtain() gives false. They are counted first, since
    // another thread may want the same room.
    template <class Obtain>
    void add(std::size_t bytes, Obtain obtain) {
        limit_for(bytes);
        std::size_t before = used_;
        do {
            if (bytes > room_after(before)) throw out_of_memory{};
        } while (!used_.compare_exchange_weak(before, before + bytes));
        if (!obtain()) {
            remove(bytes);
            throw out_of_memory{};
        }
        const std::size_t now = before + bytes;
        for (std::size_t known = peak_; known < now && !peak_.compare_exchange_weak(known, now);) {
        }
    }
    void add(std::size_t bytes) {
        add(bytes, [] { return true; });
    }
    void remove(std::size_t bytes) { used_ -= bytes; }
    void forget_peak() { peak_ = used(); }

private:
    [[nodiscard]] std::size_t room_after(std::size_t taken) const {
        const std::size_t most = std::min<std::size_t>({limit, ceiling, default_limit_});
        return most - std::min(most, taken);
    }

    std::atomic<std::size_t> used_ = 0;
    std::atomic<std::size_t> peak_ = 0;
    std::atomic<std::size_t> default_limit_ = unlimited;
    std::atomic<std::size_t> next_look_ = large_search;
};

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

// Large blocks are mapped directly: they come zeroed and on huge pages, and grow without being copied.
// Each function gives null if the system refuses. It asks for a huge page more than it keeps, so that where address
// space is limited some is left for the result.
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

// An object, so that argument-dependent look-up does not set it against Boost's function of the same name.
// Without the empty asm, GCC finds that a function which only prefetches does nothing, and drops the call.
inline constexpr auto prefetch = [](const void* address, bool to_write = false) {
    if (to_write) {  // not ?:, which crashes clang 14
        __builtin_prefetch(address, 1);
    } else {
        __builtin_prefetch(address);
    }
    __asm__ volatile("");
};

template <class T>
void prefetch_whole(const T& object) {
    const auto* bytes = reinterpret_cast<const char*>(&object);
    for (std::size_t at = 0; at < std::min<std::size_t>(sizeof(T), 256); at += 64) prefetch(bytes + at);
    if (sizeof(T) > 8) prefetch(bytes + std::min<std::size_t>(sizeof(T), 256) - 1);
}

// For the end of an array that another core has read: asks for the lines that will soon be written.
template <class T>
void prefetch_to_append(const T* end) {
    for (std::size_t at = 0; at < std::min<std::size_t>(sizeof(T), 256); at += 64) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie beyond the array
        prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(end) + 768 + at), true);
    }
}

}  // namespace ramify::detail
