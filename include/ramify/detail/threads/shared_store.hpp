// A node_store as a handover sees it. A child has its node in `fresh`, and its `place`.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/storage/node_store.hpp>
#include <ramify/detail/threads/handover.hpp>

#include <cstddef>
#include <cstdint>

#include <utility>

namespace ramify::detail {

template <class Store>
class shared_store {
    using node = typename Store::node;

public:
    shared_store(Store& store, handover& mail, budget& limits) : store_(&store), mail_(&mail), limits_(&limits) {}

    [[nodiscard]] std::size_t size() const { return store_->size(); }

    static bool holds_ids() { return true; }
    static bool claim(auto& /*search*/, std::uint64_t /*place*/) { return true; }

    bool has(auto& search, std::uint64_t place, const auto& child) const {
        return store_->covers(referee_of(search), child.fresh, place);
    }

    bool outdoes(auto& search, const auto& earlier, const auto& later) const {
        return store_->merging_ &&
               (store_->direct() || store_->items_->alike(earlier.fresh.state, later.fresh.state)) &&
               referee_of(search).replaces(earlier.fresh, later.fresh);
    }

    [[nodiscard]] bool make_room(std::size_t more) const {
        store_->make_room_for_nodes(more);
        const auto hash_of = [&](node_id id) { return store_->listed_hash(id); };
        return !store_->hashed() ||
               mail_->rebuild(store_->index_.table, size(), more, hash_of, [&] { return limits_->out_of_time(); });
    }

    void put(node_id id, auto& child) const {
        store_->build_at(id, std::move(child.fresh));
        (*store_)[id].indexed = store_->merging_;  // so that the owner need not touch a node without rivals
    }
    void adopt(std::size_t count) const { store_->count_built(count); }

    void prefetch(std::uint64_t place) const { store_->prefetch_place(place); }
    [[nodiscard]] bool prefetch_rival(std::uint64_t place) const { return store_->prefetch_rival(place); }

    [[nodiscard]] bool stays_within(std::uint64_t place, const hash_range& range) const {
        return !store_->hashed() || store_->index_.table.stays_within(place, range);
    }

    void enter(auto& search, node_id id, std::uint64_t place) const {
        node& stored = (*store_)[id];
        if (!store_->merging_ || store_->enter_if_first(stored.state, id, place)) return;
        stored.indexed = 0;
        const bool refused = !store_->enter(referee_of(search), stored, id, place, [&]() -> node& { return stored; });
        if (refused) stored.dead = 1;  // only if dominates() is not transitive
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
