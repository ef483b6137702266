// The states that a beam has kept in earlier layers. None may come back unless it is reached better, so cycles end.
//
// That is width times depth of them, and in many models none ever does come back. So a beam that may forget remembers
// only the recent ones, and one in 256 of the others. In a cycle, sooner or later one of those comes back. Each time
// that happens, twice as many count as recent, until the cycle is cut.
#pragma once

#include <atomic>
#include <cstddef>
#include <ramify/detail/store/node_store.hpp>

namespace ramify::detail {

template <class Items>
class kept_keys {
public:
    node_store<Items, nothing<>, false> recent;
    bool may_forget = false;

    explicit kept_keys(memory_budget& memory) : recent(memory), sampled_(memory) {}

    void start(const Items& items, auto& search) {
        recent.start(items, search);
        sampled_.start(items, search);
        old_one_returned_ = false;
        most_ = 1 << 16;
    }

    // Any thread may ask, with its own context.
    bool covers(auto& search, const arrival<Items>& fresh, std::uint64_t code) const {
        if (recent.size() > 0 && recent.covers(search, fresh, code)) return true;
        if (sampled_.size() == 0 || !sampled_.covers(search, fresh, code)) return false;
        old_one_returned_.store(true, std::memory_order_relaxed);
        return true;
    }

    // Call before a layer of this size is added. It can be interrupted.
    void make_room(std::size_t layer) {
        most_ = std::max(most_, 16 * layer);
        if (may_forget && recent.size() > most_) {
            if (old_one_returned_.exchange(false)) {
                most_ *= 2;
            } else {
                forget_older_half();
            }
        }
        recent.make_room(layer);
    }

private:
    static constexpr node_id stride = 256;

    void forget_older_half() {
        const node_id before = recent.size();
        sampled_.make_room(before / 2 / stride + 1);
        for (node_id id = 0; id < before / 2; id += stride) {
            const std::uint64_t code = recent.code_of(recent[id].state);
            if (!recent[id].dead) sampled_.add({std::move(recent[id].state), recent[id].g, {}, {}}, code);
        }
        std::move(recent.begin() + before / 2, recent.end(), recent.begin());
        recent.nodes.truncate(before - before / 2);
        recent.reindex(before, before + before / 8);
    }

    node_store<Items, nothing<>, false> sampled_;
    std::size_t most_ = 0;  // recent ones
    mutable std::atomic<bool> old_one_returned_ = false;
};

}  // namespace ramify::detail
