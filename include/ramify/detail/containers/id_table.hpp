// Finds a stored state by its hash. A slot is 32 bits: the state's id and, in the bits that ids do not need yet, more
// of the hash, so that a state is looked at only when it is almost surely the one. Slots come in groups of eight that
// fill from the front and are compared at once. Nothing is ever erased.
//
//     hash    [ top bits: which group ]  ...  [ low bits ]
//     slot    [ 1 | tag, from those low bits | id ]
//
// The table holds no keys, so it grows by being built afresh from the states: the old one is freed first, and the
// work can be interrupted. Unlike Boost's tables it can prefetch; bench/table_bench.cpp shows what that is worth.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/hash_range.hpp>
#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/containers/prefetch.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/platform/matching_words.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

namespace ramify::detail {

using node_id = std::uint32_t;
inline constexpr node_id no_node = std::numeric_limits<node_id>::max();

// One bit of a slot always belongs to the hash, which keeps it from being zero, and a table is at most 3/4 full.
inline constexpr std::size_t most_ids = std::size_t{3} << 29;

// Running out of ids stops a search as running out of memory does.
inline void require_ids(std::size_t count) {
    if (count >= most_ids) throw out_of_memory{};
}

class id_table {
public:
    using slot = std::uint32_t;

    explicit id_table(memory_budget& memory) : groups_(memory) {}

    // Forgets everything without touching the memory. The next make_room builds a table for about `expected` ids.
    void clear(std::size_t expected = 0) {
        capacity_ = usable_ = 0;
        expected_ = expected;
    }

    // Gets ready for `more` ids after the `stored` ones, of which `absent` are known not to be in the table.
    // hash_of(id) is empty for a state that is not to be found.
    // If it is interrupted, call it again before using the table.
    template <class HashOf>
    void make_room(std::size_t stored, std::size_t more, HashOf hash_of, std::size_t absent = 0) {
        const std::size_t needed = std::max(stored + more - absent, (stored + more) / ids_per_slot);
        if (needed >= usable_) rebuild(stored, needed, hash_of);
    }

    // The same in steps, for threads: the caller enters the ids from this one on, and says how far it has come.
    std::size_t first_missing(std::size_t stored, std::size_t more) {
        if (stored + more < usable_) return stored;
        if (stored + more >= capacity_) resize(stored + more + 1);
        holds_up_to(rebuilt_, stored);
        return rebuilt_;
    }
    void holds_up_to(std::size_t end, std::size_t stored) {
        rebuilt_ = end;
        if (end == stored) usable_ = capacity_;
    }

    // Call before entering ids after the table has grown. The first touch of a page is slow, and random ones would
    // all come at once.
    void touch_pages() {
        constexpr std::size_t page = 4096 / sizeof(group);
        while (rebuilt_ == 0 && touched_ < groups_.size()) {
            *static_cast<volatile slot*>(groups_[touched_].places.data()) = 0;
            touched_ += page;
            if (touched_ % (huge_page / sizeof(group)) == 0) allow_interruption();
        }
    }

    // Whether find() would keep to the part of the table that belongs to this range.
    [[nodiscard]] RAMIFY_INLINE bool stays_within(std::uint64_t hash, const hash_range& range) const {
        for (std::size_t at = home(hash); at < groups_.size() && range.covers(at, shift_); ++at) {
            if (groups_[at].places.back() == 0) return true;
        }
        return false;
    }

    // For an id whose state is known not to be there.
    RAMIFY_INLINE void insert(std::uint64_t hash, node_id id) {
        find(hash, [](node_id /*unused*/) { return false; }) = entry(hash, id);
    }

    [[nodiscard]] bool usable() const { return usable_ > 0; }

    // Whether probes are likely to miss the cache.
    [[nodiscard]] bool large() const { return capacity_ > (std::size_t{1} << 15); }

    // Safe at any time.
    void prefetch(std::uint64_t hash, bool to_write = false) const {
        if (capacity_ > 0) detail::prefetch(&groups_[home(hash)], to_write);
    }

    // The id that find() will most likely look at, or else 0: without a branch, since it is only for prefetching.
    [[nodiscard]] RAMIFY_INLINE node_id likely_id(std::uint64_t hash) const {
        const group& here = groups_[home(hash)];
        const unsigned same = matching_words(here.places, ~id_mask_, tag(hash));
        return here.places[static_cast<unsigned>(std::countr_zero(same | 0x80U))] & id_mask_ & -slot{same != 0};
    }

    // The slot whose id satisfies `is_it`, or else the empty one where that id belongs.
    template <class IsIt>
    RAMIFY_INLINE slot& find(std::uint64_t hash, IsIt is_it) {
        for (std::size_t at = home(hash);; at = (at + 1) & (groups_.size() - 1)) {
            group& here = groups_[at];
            for (unsigned same = matching_words(here.places, ~id_mask_, tag(hash)); same != 0; same &= same - 1) {
                slot& candidate = here.places[static_cast<unsigned>(std::countr_zero(same))];
                if (is_it(id_in(candidate))) return candidate;
            }
            if (const unsigned free = matching_words(here.places, ~slot{0}, 0); free != 0) {
                return here.places[static_cast<unsigned>(std::countr_zero(free))];
            }
        }
    }

    // The id that satisfies `is_it`, if any.
    template <class IsIt>
    [[nodiscard]] RAMIFY_INLINE node_id id_where(std::uint64_t hash, IsIt is_it) const {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the slot is only read
        const slot found = const_cast<id_table*>(this)->find(hash, is_it);
        return found == 0 ? no_node : id_in(found);
    }

    [[nodiscard]] node_id id_in(slot full) const { return full & id_mask_; }
    [[nodiscard]] slot entry(std::uint64_t hash, node_id id) const { return tag(hash) | id; }

private:
    static constexpr unsigned group_size = 8;
    static constexpr std::size_t ids_per_slot = 2;
    struct alignas(32) group {
        std::array<slot, group_size> places;
    };

    [[nodiscard]] std::size_t home(std::uint64_t hash) const { return static_cast<std::size_t>(hash >> shift_); }
    [[nodiscard]] slot tag(std::uint64_t hash) const { return (static_cast<slot>(hash) | slot{1} << 31) & ~id_mask_; }

    void resize(std::size_t ids) {
        require_ids(ids);
        // Growing fourfold halves the rebuilding, where that takes little memory or memory that is there already.
        const bool roomy = capacity_ < 500'000 || groups_.capacity() >= 4 * groups_.size();
        ids = std::min(std::max({ids, expected_, roomy ? 3 * capacity_ : 0}), most_ids - 1);
        const std::size_t places = std::bit_ceil(std::max<std::size_t>(ids + ids / 3 + 1, 64));
        expected_ = 0;
        try {
            groups_.assign_zeros(places / group_size);
        } catch (const out_of_memory&) {
            if (groups_.empty()) clear();  // otherwise the old table is still good
            throw;
        }
        shift_ = 64 - std::countr_zero(places / group_size);
        id_mask_ = static_cast<slot>(std::min<std::uint64_t>(ids_per_slot * places, 1U << 31) - 1);
        capacity_ = places / 4 * 3;
        usable_ = rebuilt_ = touched_ = 0;
    }

    template <class HashOf>
    [[gnu::noinline]] void rebuild(std::size_t stored, std::size_t needed, HashOf hash_of) {
        if (needed >= capacity_) resize(needed + 1);
        if (stored > 0) touch_pages();
        for (std::array<std::optional<std::uint64_t>, 64> hashes; rebuilt_ < stored;) {
            const std::size_t count = std::min(hashes.size(), stored - rebuilt_);
            for (std::size_t i = 0; i < count; ++i) {
                hashes[i] = hash_of(static_cast<node_id>(rebuilt_ + i));
                detail::prefetch(&groups_[home(hashes[i].value_or(0))]);
            }
            for (std::size_t i = 0; i < count; ++i, ++rebuilt_) {
                if (const auto hash = hashes[i]) insert(*hash, static_cast<node_id>(rebuilt_));
            }
            if (rebuilt_ % 512 == 0 && rebuilt_ < stored) allow_interruption();
        }
        usable_ = capacity_;
    }

    buffer<group> groups_;
    int shift_ = 0;
    slot id_mask_ = 0;
    std::size_t capacity_ = 0;  // in ids
    std::size_t usable_ = 0;    // the capacity, or 0 while the table is being rebuilt
    std::size_t rebuilt_ = 0;
    std::size_t touched_ = 0;  // in groups
    std::size_t expected_ = 0;
};

}  // namespace ramify::detail
