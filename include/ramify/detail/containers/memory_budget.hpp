// How the library's storage is counted against the memory limit.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <ramify/detail/containers/interruption.hpp>
#include <ramify/detail/platform/system_memory.hpp>

namespace ramify::detail {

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

// The bytes that a search holds, and may hold. Threads share it, which costs little: it is touched only when something
// grows.
class memory_budget {
public:
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    std::size_t limit = unlimited;
    std::atomic<std::size_t> ceiling =
        unlimited;  // a second limit, for memory that others take: see resident_monitor.hpp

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
            if (bytes > room_after(before)) over_memory_limit();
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

}  // namespace ramify::detail
