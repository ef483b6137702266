// Asking for memory before it is needed, so that cache misses overlap.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/platform/compiler.hpp>
#include <span>

namespace ramify::detail {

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
