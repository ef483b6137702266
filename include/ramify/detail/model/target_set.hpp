// The states given to .targets(...), by hash. It is not one of Boost's tables because every driver includes it, and
// their headers take longer to compile than a small search does.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class State>
class target_set {
public:
    void expect(std::size_t count) { newest_.resize(std::bit_ceil(4 * count + 16)); }

    void add(std::uint64_t hash, State target) {
        entries_.push_back({std::move(target), hash, newest_[place_of(hash)]});
        newest_[place_of(hash)] = entries_.size();
    }

    [[nodiscard]] bool few() const { return entries_.size() <= 8; }

    template <class Matches>
    bool any(Matches matches) const {
        return std::ranges::any_of(entries_, [&](const entry& each) { return matches(each.target); });
    }

    // Whether matches(target) holds for one with this hash.
    template <class Matches>
    bool any(std::uint64_t hash, Matches matches) const {
        for (std::size_t at = newest_[place_of(hash)]; at != 0; at = entries_[at - 1].older) {
            if (entries_[at - 1].hash == hash && matches(entries_[at - 1].target)) return true;
        }
        return false;
    }

private:
    struct entry {
        State target;
        std::uint64_t hash;
        std::size_t older;  // 1 + the position of the previous entry in its chain, or 0
    };

    [[nodiscard]] std::size_t place_of(std::uint64_t hash) const {
        return static_cast<std::size_t>(hash) & (newest_.size() - 1);
    }

    std::vector<entry> entries_;
    std::vector<std::size_t> newest_;
};

}  // namespace ramify::detail
