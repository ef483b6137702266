// Where one part of a round lists its children for the threads that own them.
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/hash_range.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ramify::detail {

struct ticket {
    std::uint64_t place;  // a hash, or a rank
    std::uint32_t index;  // of the child, in its part
};

class alignas(64) outbox {
public:
    explicit outbox(meter& memory) : memory_(&memory) {}

    // See hash_range.hpp for `scattered`.
    void open(std::size_t owners, bool scattered) {
        grow_to(mail_, owners, [&] { return list_type(*memory_); });
        for (buffer<ticket>& list : mail_) list.clear();
        owners_ = owners;
        scattered_ = scattered;
    }

    RAMIFY_INLINE void post(std::uint64_t place, std::size_t index) {
        buffer<ticket>& list = mail_[scattered_ ? scattered_owner_of(place, owners_) : owner_of(place, owners_)];
        prefetch_to_append(list.end());
        list.add(place, static_cast<std::uint32_t>(index));
    }

    void post_from(const auto& batch, std::size_t first) {
        for (std::size_t i = first; i < batch.size(); ++i) post(batch[i].place, i);
    }

    [[nodiscard]] std::span<const ticket> to(std::size_t owner) const {
        return {mail_[owner].begin(), mail_[owner].end()};
    }

private:
    // Each on a cache line of its own, since those of two threads may lie side by side.
    struct alignas(64) list_type : buffer<ticket> {
        using buffer::buffer;
    };

    std::vector<list_type> mail_;
    std::size_t owners_ = 1;
    bool scattered_ = false;
    meter* memory_;
};

// Calls use(item) for each in order; well before that fetch(item), and in between fetch_more(item), which may read what
// the first has fetched. So the cache misses overlap.
template <class Item, class Fetch, class FetchMore, class Use>
RAMIFY_INLINE inline void pipeline(std::span<Item> items, Fetch fetch, FetchMore fetch_more, Use use) {
    constexpr std::size_t lead = 24;
    for (std::size_t i = 0; i < items.size() + 2 * lead; ++i) {
        if (i < items.size()) fetch(items[i]);
        if (i - lead < items.size()) fetch_more(items[i - lead]);
        if (i >= 2 * lead) use(items[i - 2 * lead]);
    }
}

}  // namespace ramify::detail
