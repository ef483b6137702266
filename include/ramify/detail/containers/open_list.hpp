// The queue of a best-first search: best priority first, ties to the greater value so far (the deeper node), and then
// to the greater item. Items must rise from push to push. The order is total, so a queue can be made again from its
// entries.
//
// It is a radix heap behind a small sorted queue, the front. A priority is turned into a key of base-64 digits, and an
// entry waits, unsorted, in the bucket of the highest digit in which its key differs from `base_`:
//
//     front      keys up to `horizon_`
//     level 0    64 buckets of one key each
//     level 1    64 buckets of 64 keys each, and so on
//
// When the front is empty, the first bucket is read in place if it has one key, moves to the front if it is small, and
// otherwise is spread over the levels below. So small integers get a bucket each, a huge value costs nothing, and
// whatever comes out of order (an inconsistent bound, a weight) or is not a number goes through the front. A bucket is
// a list of blocks from one pool.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/containers/small_queue.hpp>
#include <ramify/value.hpp>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// An unsigned number that is ordered as `value` is.
template <class V>
    requires std::is_arithmetic_v<V>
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

// `Guided` is false where equal priorities have equal values so far, as in Dijkstra's algorithm.
template <Value V, sense Sense, bool Guided = true, class Item = node_id, class Priority = V>
class open_list {
public:
    struct entry {
        V g;
        Priority priority;
        Item item;
    };

    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): a bucket is set up when its bit in `used_` is
    explicit open_list(memory_budget& memory) : front_(memory), blocks_(memory) {}

    void clear() {
        front_.clear();
        blocks_.clear();
        used_ = {};
        spare_ = spreading_ = no_node;
        base_ = horizon_ = 0;
    }

    // After this, one push cannot fail.
    RAMIFY_INLINE void make_room() {
        front_.make_room();
        if constexpr (radix) blocks_.make_room();
    }

    // If top() was interrupted, call it or finish_spreading() first.
    RAMIFY_INLINE void push(const entry& next) {
        if constexpr (radix) {
            if (const std::uint64_t key = key_of(next); key > horizon_) return file(next, key);
        }
        front_.push(next);
    }

    // The first entry for which stale(entry) does not hold, or null. Stale ones are dropped on the way.
    // soon(entry) is told of some that are getting near the top. It can be interrupted.
    template <class Stale, class Soon>
    RAMIFY_INLINE const entry* top(Stale stale, Soon soon) {
        for (;; pop()) {
            while (front_.empty() && !reads_in_place()) {
                if (!refill(stale, soon)) return nullptr;
            }
            const entry& first = whole_key && front_.empty() ? top_in_place(soon) : front_.top();
            if (!stale(first)) return &first;
        }
    }

    template <class Stale>
    const entry* top(Stale stale) {
        return top(stale, [](const entry& /*unused*/) {});
    }

    // Drops what top() has just returned.
    RAMIFY_INLINE void pop() {
        if constexpr (whole_key) {
            if (front_.empty()) return pop_in_place();
        }
        front_.pop();
    }

    void finish_spreading() {
        if constexpr (radix) {
            for (unsigned done = 1; spreading_ != no_node; ++done) {
                if (done % 256 == 0) allow_interruption();
                const node_id next = blocks_[spreading_].newer;
                spreading_ = empty_block(spreading_, next, [&](const entry& e) { file(e, key_of(e)); });
            }
        }
    }

    // Calls visit(entry) for all, in no order.
    template <class Visit>
    void for_each(Visit visit) const {
        front_.for_each(visit);
        for (const block& held : blocks_) std::for_each_n(held.entries.begin(), held.count, visit);
    }

private:
    static constexpr bool radix = std::is_arithmetic_v<number_t<Priority>> && sizeof(Priority) <= 8;
    static constexpr bool whole_key = radix && (!Guided || sizeof(Priority) <= 4);  // the key also breaks ties by depth
    static constexpr unsigned digit_bits = 6;
    static constexpr unsigned digits = 1 << digit_bits;
    static constexpr unsigned levels = (64 + digit_bits - 1) / digit_bits;
    static constexpr std::uint32_t block_size = 21;
    static constexpr std::uint32_t few = whole_key ? 8 : block_size;  // so many are sorted rather than spread

    struct block {
        node_id older;  // in a spare block, the next spare one
        node_id newer;
        std::uint16_t count;
        bool announced;  // to soon()
        std::array<entry, block_size> entries;

        explicit block(node_id /*unused*/) {}  // NOLINT(cppcoreguidelines-pro-type-member-init)
    };

    struct bucket {
        std::uint64_t least;
        node_id newest;
        node_id oldest;
    };

    static std::uint64_t key_of(const entry& e) {
        constexpr std::uint64_t reverse = Sense == minimise ? 0 : ~std::uint64_t{0};
        if constexpr (whole_key && Guided) {
            return (std::uint64_t{ordered_bits(number_of(e.priority))} << 32 | ordered_bits(number_of(e.g))) ^
                   (reverse | 0xFFFFFFFF);
        } else {
            return ordered_bits(number_of(e.priority)) ^ reverse;
        }
    }

    struct later {
        bool operator()(const entry& a, const entry& b) const {
            return newcomer(a, b) || (!newcomer(b, a) && a.item < b.item);
        }

        // Entries that tie reach the front oldest first, so one that is pushed need not look at the items.
        static bool newcomer(const entry& a, const entry& b) {
            if constexpr (whole_key) {
                return key_of(a) > key_of(b);
            } else {
                const bool a_first = Sense == minimise ? a.priority < b.priority : b.priority < a.priority;
                const bool b_first = Sense == minimise ? b.priority < a.priority : a.priority < b.priority;
                return b_first || (!a_first && a.g < b.g);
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

    node_id new_block(node_id older) {
        node_id id = spare_;
        if (id == no_node) {
            id = static_cast<node_id>(blocks_.size());
            blocks_.add(id);
        } else {
            spare_ = blocks_[id].older;
        }
        block& made = blocks_[id];
        made.older = older;
        made.newer = no_node;
        made.count = 0;
        made.announced = false;
        return id;
    }

    // Calls visit(entry) for each in a block, frees it, and returns `next`, the block to come after it.
    template <class Visit>
    node_id empty_block(node_id id, node_id next, Visit visit) {
        if (next != no_node) prefetch(&blocks_[next]);
        for (std::uint32_t i = 0, count = blocks_[id].count; i < count; ++i) visit(entry(blocks_[id].entries[i]));
        blocks_[id].count = 0;
        blocks_[id].older = std::exchange(spare_, id);
        return next;
    }

    bucket& first_bucket(unsigned level) {
        return buckets_[level][static_cast<unsigned>(std::countr_zero(used_[level]))];
    }

    [[nodiscard]] bool reads_in_place() const { return whole_key && used_[0] != 0 && spreading_ == no_node; }

    template <class Soon>
    RAMIFY_INLINE const entry& top_in_place(Soon soon) {
        block& newest = blocks_[first_bucket(0).newest];
        if (!newest.announced) {
            newest.announced = true;
            if (newest.older != no_node) prefetch_whole(blocks_[newest.older]);
            for (std::uint32_t i = newest.count; i-- > 0;) soon(newest.entries[i]);
        }
        return newest.entries[newest.count - 1U];
    }

    RAMIFY_INLINE void pop_in_place() {
        bucket& first = first_bucket(0);
        block& newest = blocks_[first.newest];
        if (--newest.count > 0) return;
        first.newest = std::exchange(newest.older, std::exchange(spare_, first.newest));
        if (first.newest == no_node) used_[0] &= used_[0] - 1;
    }

    // Takes one step with the first bucket. False if there is none.
    template <class Stale, class Soon>
    [[gnu::noinline]] bool refill([[maybe_unused]] Stale stale, [[maybe_unused]] Soon soon) {
        if constexpr (radix) {
            if (spreading_ != no_node) return finish_spreading(), true;
            for (unsigned level = 0; level < levels; ++level) {
                if (used_[level] == 0) continue;
                const block& newest = blocks_[first_bucket(level).newest];
                const bool large = newest.older != no_node || newest.count > few;
                level > 0 && large ? begin_spreading(level) : move_to_front(level, stale, soon);
                return true;
            }
        }
        return false;
    }

    void begin_spreading(unsigned level) {
        blocks_.make_room(level * digits + 1);
        const bucket& first = first_bucket(level);
        used_[level] &= used_[level] - 1;
        base_ = first.least;
        horizon_ = base_ - 1;
        spreading_ = first.oldest;
    }

    template <class Stale, class Soon>
    void move_to_front(unsigned level, Stale stale, Soon soon) {
        for (bucket& first = first_bucket(level); first.oldest != no_node;) {
            front_.make_room(block_size);
            first.oldest = empty_block(first.oldest, blocks_[first.oldest].newer, [&](const entry& e) {
                horizon_ = std::max(horizon_, key_of(e));
                if (stale(e)) return;
                soon(e);
                front_.push(e);
            });
        }
        used_[level] &= used_[level] - 1;
    }

    small_queue<entry, later> front_;
    buffer<block> blocks_;
    std::uint64_t horizon_ = 0;
    std::uint64_t base_ = 0;  // no key in a bucket is smaller
    node_id spare_ = no_node;
    node_id spreading_ = no_node;               // what is left of a bucket that is being spread
    std::array<std::uint64_t, levels> used_{};  // a bit for each bucket
    std::array<std::array<bucket, digits>, levels> buckets_;
};

}  // namespace ramify::detail
