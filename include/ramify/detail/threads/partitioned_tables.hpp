// A node_store and a visited_set as partitioned_insert sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/store/layers/visited_set.hpp>
#include <ramify/detail/store/node_store.hpp>
#include <utility>

namespace ramify::detail {

// A child has its node in `fresh`.
template <class Store>
struct partitioned_nodes {
    Store* store;

    [[nodiscard]] std::size_t size() const { return store->size(); }
    [[nodiscard]] bool by_rank() const { return store->direct(); }
    static bool holds_ids() { return true; }
    static bool claim(auto& /*search*/, std::uint64_t /*code*/) { return true; }

    [[nodiscard]] id_table* make_room_but_for_index(std::size_t more) const {
        store->make_room_for_nodes(more);
        return store->hashed() ? &store->index.table : nullptr;
    }
    [[nodiscard]] auto indexed_hash(node_id id) const { return store->indexed_hash(id); }

    void prefetch(std::uint64_t code) const { store->index.prefetch(code); }
    [[nodiscard]] bool prefetch_match(std::uint64_t code) const { return store->prefetch_match(code); }

    bool covers(auto& search, std::uint64_t code, const auto& child) const {
        return store->covers(search, child.fresh, code);
    }

    bool replaces(auto& search, const auto& earlier, const auto& later) const {
        return store->merging() && (store->direct() || store->items().alike(earlier.fresh.state, later.fresh.state)) &&
               test_of(search).replaces(earlier.fresh, later.fresh);
    }

    void put(node_id id, auto& child) const {
        store->nodes.build_at(id, std::move(child.fresh));
        (*store)[id].indexed = store->merging();  // so that the owner need not write to the first node of a key
    }
    void count_built(std::size_t count) const { store->nodes.count_built(count); }

    [[nodiscard]] bool stays_within(std::uint64_t code, const hash_range& range) const {
        return !store->hashed() || store->index.table.stays_within(code, range);
    }

    // The node dies here only if dominates() is not transitive.
    void enter(auto& search, node_id id, std::uint64_t code) const {
        if (!store->merging() || store->enter_if_first(id, code)) return;
        (*store)[id].indexed = 0;
        store->enter_stored(test_of(search), id, code);
    }

    template <class Context>
    auto test_of(Context& search) const {
        return dominance_test<typename Context::model_type>::of(search.model, search);
    }
};
template <class Store>
partitioned_nodes(Store*) -> partitioned_nodes<Store>;

template <class Set>
struct partitioned_visited_set {
    Set* set;

    [[nodiscard]] std::size_t size() const { return set->states.size(); }
    [[nodiscard]] bool by_rank() const { return set->by_rank(); }
    [[nodiscard]] bool holds_ids() const { return set->by_id(); }
    bool claim(auto& search, std::uint64_t code) const { return !counted(search, !set->claim(code)); }

    [[nodiscard]] id_table* make_room_but_for_index(std::size_t more) const {
        set->bits.expect_writers();
        set->by_id() ? set->make_room_for_states(more) : set->make_room(more);
        return set->by_id() ? &set->index : nullptr;
    }
    [[nodiscard]] auto indexed_hash(node_id id) const { return set->indexed_hash(id); }

    void prefetch(std::uint64_t code) const {
        if (set->by_rank()) return set->bits.prefetch(code);
        set->by_word() ? set->words.prefetch(code, true) : set->index.prefetch(code, true);
    }

    [[nodiscard]] bool prefetch_match(std::uint64_t code) const {
        const node_id match = set->index.likely_id(code);
        if (match != 0) prefetch_whole(set->states[match]);
        return match != 0;
    }

    bool covers(auto& search, std::uint64_t code, const auto& child) const {
        return counted(search, set->find(child.state, code) != no_node);
    }
    static bool replaces(auto& search, const auto& earlier, const auto& later) {
        return counted(search, search.model.alike(earlier.state, later.state));
    }

    void put(node_id id, auto& child) const {
        set->states.build_at(id, std::move(child.state));
        if (set->keeps_paths()) set->links.build_at(id, link(child.from));
    }
    void count_built(std::size_t count) const {
        set->states.count_built(count);
        if (set->keeps_paths()) set->links.count_built(count);
    }

    [[nodiscard]] bool stays_within(std::uint64_t code, const hash_range& range) const {
        if (set->by_word()) return set->words.stays_within(code, range);
        return !set->by_id() || set->index.stays_within(code, range);
    }

    void enter(const auto& /*search*/, node_id id, std::uint64_t code) const { set->index.insert(code, id); }

    static bool counted(auto& search, bool duplicate) {
        search.rules.duplicates().hits += duplicate;
        return duplicate;
    }
};
template <class Set>
partitioned_visited_set(Set*) -> partitioned_visited_set<Set>;

}  // namespace ramify::detail
