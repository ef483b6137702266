// A node_store as the threads of a crew see it. A child has its node in `fresh`, and its `place`.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/handover.hpp>
#include <ramify/detail/node_store.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace ramify::detail {

template <class Store>
class shared_store {
    using node = typename Store::node;

public:
    // Without `limits`, making room is never interrupted.
    shared_store(Store& store, handover& mail, budget* limits) : store_(&store), mail_(&mail), limits_(limits) {}

    // Whether a stored node makes the child needless.
    bool covers(auto& search, const auto& child) const {
        return store_->covers(referee_of(search), child.fresh, child.place);
    }

    // ---- What crew::store asks for ----

    [[nodiscard]] std::size_t size() const { return store_->size(); }

    bool outdoes(auto& search, const auto& earlier, const auto& later) const {
        return store_->merging_ &&
               (store_->direct() || store_->items_->alike(earlier.fresh.state, later.fresh.state)) &&
               referee_of(search).replaces(earlier.fresh, later.fresh);
    }

    [[nodiscard]] bool make_room(std::size_t more) const {
        store_->make_room_for_nodes(more);
        return !store_->hashed() ||
               mail_->rebuild(
                   store_->index_, size(), more, [&](node_id id) { return store_->listed_hash(id); },
                   [&](node_id id, std::uint64_t hash) { store_->index_.insert(hash, id); },
                   [&] { return limits_ != nullptr && limits_->out_of_time(); });
    }

    void put(node_id id, auto& child) const { store_->nodes_.build_at(id, std::move(child.fresh)); }
    void adopt(std::size_t count) const { store_->nodes_.count_built(count); }

    void prefetch(std::uint64_t place) const {
        store_->direct() ? detail::prefetch(&store_->by_rank_[static_cast<std::size_t>(place)])
                         : store_->index_.prefetch(place);
    }

    [[nodiscard]] bool stays_within(std::uint64_t place, const hash_range& range) const {
        return !store_->hashed() || store_->index_.stays_within(place, range);
    }

    void enter(auto& search, node_id id, std::uint64_t place) const {
        node& stored = (*store_)[id];
        const bool refused = store_->merging_ &&
                             !store_->enter(referee_of(search), stored, id, place, [&]() -> node& { return stored; });
        if (refused) stored.dead = 1;  // only if dominates() is not transitive
    }

    // node_store::reindex, on all threads.
    void reindex(std::size_t expected) const {
        if (!store_->merging_) return;
        store_->index_.clear(expected);
        mail_->rebuild(
            store_->index_, size(), 0,
            [&](node_id id) { return std::optional(store_->items_->hash((*store_)[id].state)); },
            [&](node_id id, std::uint64_t hash) { store_->relink(id, hash); }, uninterrupted);
    }

private:
    referee<typename Store::items> referee_of(auto& search) const {
        return {store_->items_, &search.rules.duplicates(), &search.rules.dominance()};
    }

    Store* store_;
    handover* mail_;
    budget* limits_;
};

}  // namespace ramify::detail
