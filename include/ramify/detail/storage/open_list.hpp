// The queue of a best-first search: best priority first, ties to the greater value so far (the deeper node), and then
// to the newer node. Ids must rise from push to push. The order is total, so a queue can be made again from its
// entries.
//
// It is a radix heap behind a small queue, the `front`. Numbers are turned into keys of base-64 digits, and an entry
// waits, unsorted, in the bucket of the highest digit in which its key differs from `base_`. When the front runs dry,
// the first bucket moves there if it is small, and otherwise is spread over finer buckets. So small integers get a
// bucket each, a huge value costs nothing, and whatever comes out of order (an inconsistent bound, a weight) or is
// not a number just goes through the front. Buckets are lists of blocks from one pool.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/objective.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/detail/storage/small_queue.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace ramify::detail {

// An unsigned number that is ordered as `value` is.
template <Number V>
auto ordered_bits(V value) {
    using bits = std::conditional_t<(sizeof(V) <= 4), std::uint32_t, std::uint64_t>;
    constexpr bits sign = bits{1} << (8 * sizeof(bits) - 1);
    if constexpr (std::floating_point<V>) {
        const auto raw = std::bit_cast<bits>(value + 0);  // + 0 turns -0 into 0
        return (raw & sign) != 0 ? ~raw : raw | sign;
    } else {
        return static_cast<bits>(static_cast<bits>(value) ^ (std::is_signed_v<V> ? sign : 0));
    }
}

template <Value V, sense Sense>
class open_list {
public:
    struct entry {
        V g;
        V priority;
        node_id id;
    };

    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): a bucket is set up when its bit in `used_` is
    explicit open_list(meter& memory) : front_(memory), blocks_(memory) {}

    // With a budget, top() throws `interruption` if time runs out while it spreads a large bucket. Then call it, or
    // spread(), before the next push.
    void clear(budget* limits = nullptr) {
        limits_ = limits;
        spreading_ = no_node;
        front_.clear();
        blocks_.clear();
        used_ = {};
        spare_ = no_node;
        base_ = horizon_ = 0;
    }

    // After this, one push cannot fail.
    RAMIFY_INLINE void make_room() {
        front_.make_room();
        if constexpr (radix) blocks_.make_room();
    }

    RAMIFY_INLINE void push(const entry& next) {
        if constexpr (radix) {
            if (const std::uint64_t key = key_of(next); key > horizon_) return file(next, key);
        }
        front_.push(next);
    }

    // The first entry for which stale(id) does not hold, or null. Stale ones are dropped on the way.
    // soon(id) is told of entries that are getting near the top.
    template <class Stale, class Soon>
    const entry* top(Stale stale, Soon soon) {
        for (;; pop()) {
            while (front_.empty()) {
                if (!refill([&](node_id id) { return stale(id) || (soon(id), false); })) return nullptr;
            }
            if (const entry& first = front_.top(); !stale(first.id)) return &first;
        }
    }

    template <class Stale>
    const entry* top(Stale stale) {
        return top(stale, [](node_id /*unused*/) {});
    }

    RAMIFY_INLINE void pop() { front_.pop(); }

    // Finishes what an interrupted top() has begun.
    void spread() {
        for (unsigned done = 1; spreading_ != no_node; ++done) {
            if (done % 256 == 0 && limits_ != nullptr && limits_->out_of_time()) throw interruption{};
            spreading_ = empty_block(spreading_, blocks_[spreading_].newer, [&]([[maybe_unused]] const entry& e) {
                if constexpr (radix) file(e, key_of(e));
            });
        }
    }

private:
    static constexpr bool radix = Number<V> && sizeof(V) <= 8;
    static constexpr bool whole_key = radix && sizeof(V) <= 4;  // the tie-break fits into the key too
    static constexpr unsigned digit_bits = 6;
    static constexpr unsigned digits = 1 << digit_bits;
    static constexpr unsigned levels = (64 + digit_bits - 1) / digit_bits;
    static constexpr std::uint32_t block_size = 21;
    static constexpr std::uint32_t few = whole_key ? 8 : block_size;  // so many are sorted rather than spread

    struct block {
        node_id next;  // the older one
        node_id newer;
        std::uint32_t count;
        std::array<entry, block_size> entries;

        explicit block(node_id /*unused*/) {}  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as it is used
    };
    struct bucket {
        std::uint64_t least;
        node_id newest;
        node_id oldest;
    };

    static std::uint64_t key_of(const entry& e) {
        constexpr std::uint64_t turn_priority = Sense == minimise ? 0 : ~std::uint64_t{0};
        if constexpr (whole_key) {
            return (std::uint64_t{ordered_bits(e.priority)} << 32 | ordered_bits(e.g)) ^ (turn_priority | 0xFFFFFFFF);
        } else {
            return ordered_bits(e.priority) ^ turn_priority;
        }
    }

    struct later {
        bool operator()(const entry& a, const entry& b) const {
            if constexpr (whole_key) {
                return key_of(a) > key_of(b) || (key_of(a) == key_of(b) && a.id < b.id);
            } else {
                using order = objective<V, Sense>;
                if (order::better(b.priority, a.priority)) return true;
                return !order::better(a.priority, b.priority) && (a.g < b.g || (!(b.g < a.g) && a.id < b.id));
            }
        }

        // Whole keys that are equal reach the front in the order of their ids.
        static bool newcomer(const entry& a, const entry& b) {
            if constexpr (whole_key) {
                return key_of(a) > key_of(b);
            } else {
                return later{}(a, b);
            }
        }
    };

    RAMIFY_INLINE void file(const entry& next, std::uint64_t key) {
        const unsigned level = static_cast<unsigned>(63 - std::countl_zero((key ^ base_) | 1)) / digit_bits;
        const auto digit = static_cast<unsigned>(key >> level * digit_bits) % digits;
        bucket& into = buckets_[level][digit];
        if ((used_[level] >> digit & 1) == 0) {
            const node_id only = new_block(no_node);
            into = {key, only, only};
            used_[level] |= std::uint64_t{1} << digit;
        } else if (blocks_[into.newest].count == block_size) {
            const node_id full = std::exchange(into.newest, new_block(into.newest));
            blocks_[full].newer = into.newest;
        }
        into.least = std::min(into.least, key);
        block& last = blocks_[into.newest];
        last.entries[last.count++] = next;
    }

    node_id new_block(node_id next) {
        node_id id = spare_;
        if (id == no_node) {
            id = static_cast<node_id>(blocks_.size());
            blocks_.add(id);
        } else {
            spare_ = blocks_[id].next;
        }
        blocks_[id].next = next;
        blocks_[id].newer = no_node;
        blocks_[id].count = 0;
        return id;
    }

    // Calls visit(entry) for each in a block, frees it, and returns `next`, the block to come after it.
    template <class Visit>
    node_id empty_block(node_id id, node_id next, Visit visit) {
        if (next != no_node) prefetch(&blocks_[next]);
        for (std::uint32_t i = 0, count = blocks_[id].count; i < count; ++i) visit(entry(blocks_[id].entries[i]));
        blocks_[id].next = std::exchange(spare_, id);
        return next;
    }

    // Takes one step with the first bucket. False if there is none.
    template <class Stale>
    bool refill([[maybe_unused]] Stale stale) {
        if constexpr (radix) {
            if (spreading_ != no_node) spread();
            for (unsigned level = 0; level < levels; ++level) {
                if (used_[level] == 0) continue;
                open_bucket(level, stale);
                return true;
            }
        }
        return false;
    }

    template <class Stale>
    void open_bucket(unsigned level, Stale stale) {
        bucket& first = buckets_[level][static_cast<unsigned>(std::countr_zero(used_[level]))];
        if (const block& newest = blocks_[first.newest]; level > 0 && (newest.next != no_node || newest.count > few)) {
            blocks_.make_room(level * digits + 1);
            used_[level] &= used_[level] - 1;
            base_ = first.least;
            spreading_ = first.oldest;
            return;
        }
        do {  // a bucket of level 0 has one key, and if that says it all, one block at a time will do
            front_.make_room(block_size);
            first.newest = empty_block(first.newest, blocks_[first.newest].next, [&](const entry& e) {
                horizon_ = std::max(horizon_, key_of(e));
                if (!stale(e.id)) front_.push(e);
            });
        } while (!whole_key && first.newest != no_node);
        if (first.newest == no_node) used_[level] &= used_[level] - 1;
    }

    small_queue<entry, later> front_;  // every key up to `horizon_`
    buffer<block> blocks_;
    std::uint64_t horizon_ = 0;
    std::uint64_t base_ = 0;  // no key in a bucket is smaller
    node_id spare_ = no_node;
    node_id spreading_ = no_node;  // what is left of a bucket that is being spread
    budget* limits_ = nullptr;
    std::array<std::uint64_t, levels> used_{};
    std::array<std::array<bucket, digits>, radix ? levels : 0> buckets_;
};

}  // namespace ramify::detail
