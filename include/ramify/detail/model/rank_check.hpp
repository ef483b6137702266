// Notices two keys with one rank. A table by rank never compares keys, so it would merge them without a word.
//
// One rank in every so many is watched: it remembers a byte of the hash of the first key that had it. A mistake in a
// formula hits many ranks, so it shows. Once a program has made many such checks of one model, few ranks are watched.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/platform/atomics.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/error.hpp>
#include <vector>

namespace ramify::detail {

// Each `Model` has its own count of checks. All threads of a search share one object.
template <class Model>
class rank_check {
public:
    void start(std::size_t ranks) {
        mask_ = std::bit_ceil(ranks / most_watched + 1) - 1;
        relax();
        shift_ = std::popcount(mask_);
        own_allocation([&] { tags_.assign(ranks >> shift_, 0); });
        first_tag_ = 0;
    }

    // Call now and then, while no other thread is at work.
    void relax() {
        if (has_seen_enough()) mask_ |= sparse_stride - 1;
    }

    [[nodiscard]] static bool has_seen_enough() { return checks_.load(std::memory_order_relaxed) >= enough_checks; }

    [[nodiscard]] RAMIFY_INLINE bool watches(std::size_t rank) const { return (rank & mask_) == 0; }

    // For a rank that is watched.
    void check(std::size_t rank, std::uint64_t hash) {
        const auto tag = static_cast<std::uint8_t>(1 + hash % 255);
        std::uint8_t* const place = rank == 0 ? &first_tag_ : &tags_[(rank >> shift_) - 1];
        const std::uint8_t known = load_relaxed(*place);
        if (known == 0) store_relaxed(*place, tag);
        if (known != 0 && known != tag) {
            checks_ = 0;
            fail("two states with different keys have the same rank()");
        }
        const std::size_t made = checks_.load(std::memory_order_relaxed);
        if (made < enough_checks) checks_.store(made + 1, std::memory_order_relaxed);
    }

private:
    static constexpr std::size_t most_watched = 1 << 17;
    static constexpr std::size_t enough_checks = 1 << 17;
    static constexpr std::size_t sparse_stride = 1024;

    static inline std::atomic<std::size_t> checks_ = 0;

    std::vector<std::uint8_t> tags_;  // 0 for a rank that has not been met
    std::uint8_t first_tag_ = 0;      // apart, so that a small search allocates nothing
    std::size_t mask_ = 0;
    int shift_ = 0;
};

}  // namespace ramify::detail
