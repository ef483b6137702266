// Finds the entries of an array by their hashes. It needs no rehashing of entries and can drop the newest, so it suits
// a stack and short-lived sets. Each bucket holds its newest entry, and each entry the one before it in its bucket:
//
//     buckets   [ - | 2 | - | 1 ]
//     entries   0: (hash a, none)   1: (hash b, none)   2: (hash c, 0)
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <utility>

namespace ramify::detail {

class hash_chains {
public:
    explicit hash_chains(memory_budget& memory) : buckets_(memory), entries_(memory) {}

    [[nodiscard]] std::size_t size() const { return entries_.size(); }

    // Forgets all entries, and gets ready for so many. Twice as many do no harm.
    void reset(std::size_t count) {
        entries_.clear();
        entries_.make_room(count);
        buckets_.assign_zeros(std::bit_ceil(4 * count + 16));
    }

    // Its index is the size before the call.
    RAMIFY_INLINE void push(std::uint64_t hash) {
        entries_.add(hash, bucket(hash));
        bucket(hash) = static_cast<std::uint32_t>(size());
    }

    RAMIFY_INLINE void pop() {
        bucket(entries_.back().hash) = entries_.back().older;
        entries_.pop();
    }

    // Whether matches(index) holds for an entry with this hash.
    template <class Matches>
    RAMIFY_INLINE bool any(std::uint64_t hash, Matches matches) const {
        for (std::uint32_t at = buckets_[place_of(hash)]; at != 0; at = entries_[at - 1].older) {
            if (entries_[at - 1].hash == hash && matches(at - 1)) return true;
        }
        return false;
    }

private:
    struct entry {
        std::uint64_t hash;
        std::uint32_t older;  // 1 + its index, or 0
    };

    [[nodiscard]] std::size_t place_of(std::uint64_t hash) const {
        return static_cast<std::size_t>(hash) & (buckets_.size() - 1);
    }
    std::uint32_t& bucket(std::uint64_t hash) { return buckets_[place_of(hash)]; }

    buffer<std::uint32_t> buckets_;
    buffer<entry> entries_;
};

}  // namespace ramify::detail
