// The states that a search has reached, numbered in order, with the `duplicates` and `dominance` prunings.
// The index leads from a key to one of its live nodes, and that one to the rest of the key's Pareto set:
//
//     index   [ . | 3 | . | 1 ]
//     nodes   0: key a, dead     1: key b     2: key a     3: key a, next 2
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/teardown.hpp>
#include <ramify/detail/store/node.hpp>
#include <ramify/detail/store/node_index.hpp>
#include <ramify/detail/store/pareto_set.hpp>
#include <utility>

namespace ramify::detail {

// Children are stored about so many at a time, so that their cache misses overlap.
inline constexpr std::size_t batch_size = 96;

template <class Items, class Extra = nothing<>, bool Ranked = Items::has_rank>
class node_store {
    using item = typename Items::state;
    using value = typename Items::value;
    using test_type = dominance_test<Items>;
    static constexpr bool has_resource = WithResource<Items>;

public:
    using node = stored_node<Items, Extra>;

    buffer<node> nodes;
    node_index<Ranked> index;
    bool sparing = false;  // set it if Extra::spares may say yes: a Pareto set then has no order

    explicit node_store(memory_budget& memory) : nodes(memory), index(memory) {}

    // Forgets all nodes. The hits of the prunings are counted in this context.
    void start(const Items& items, auto& search, std::size_t expected = 0) {
        test_ = test_type::of(items, search);
        merging_ = test_.merging();
        unindexed_ = 0;
        index.clear(size(), expected);
        nodes.clear();
        if constexpr (Ranked) {
            index.use_ranks(items.ranks());
            if (direct()) items.watch_ranks();
        }
    }

    [[nodiscard]] node_id size() const { return static_cast<node_id>(nodes.size()); }
    node& operator[](node_id id) { return nodes[id]; }
    const node& operator[](node_id id) const { return nodes[id]; }
    node* begin() { return nodes.begin(); }
    node* end() { return nodes.end(); }

    [[nodiscard]] const Items& items() const { return *test_.items; }
    [[nodiscard]] bool merging() const { return merging_; }
    [[nodiscard]] bool direct() const { return index.direct(); }
    [[nodiscard]] bool hashed() const { return merging_ && !direct(); }
    [[nodiscard]] double seconds_to_free() const { return detail::seconds_to_free(nodes); }

    // ---- Making room ----

    void make_room_for_nodes(std::size_t more) {
        require_ids(nodes.size() + more);
        nodes.make_room(more);
    }

    // Call before adding. It can be interrupted.
    void make_room(std::size_t more) {
        make_room_for_nodes(more);
        if (hashed()) index.table.make_room(size(), more, [&](node_id id) { return indexed_hash(id); }, unindexed_);
    }

    [[nodiscard]] std::optional<std::uint64_t> indexed_hash(node_id id) const {
        return nodes[id].indexed ? std::optional(items().hash(nodes[id].state)) : std::nullopt;
    }

    // ---- Looking up ----

    // A state's hash or its rank, whichever the index goes by.
    [[nodiscard]] RAMIFY_INLINE std::uint64_t code_of(const item& s) const {
        if constexpr (Ranked) {
            if (direct()) return items().checked_rank(s, index.ranks);
        }
        return items().hash(s);
    }

    // The same, and starts to fetch that slot of the index.
    [[nodiscard]] RAMIFY_INLINE std::uint64_t fetch_code_of(const item& s) const {
        const std::uint64_t code = code_of(s);
        index.prefetch(code);
        return code;
    }

    // Starts to fetch the nodes that a batch will be compared with. Call after its slots have been prefetched.
    void prefetch_matches(const auto& batch) const {
        if (!index.table.large()) return;
        for (const auto& each : batch) prefetch(nodes.begin() + index.table.likely_id(each.code));
    }

    // The same for one state. False if there is most likely no node with its key.
    [[nodiscard]] RAMIFY_INLINE bool prefetch_match(std::uint64_t code) const {
        if (!index.table.large()) return true;
        const node_id match = index.table.likely_id(code);
        if (match != 0) prefetch_whole(nodes[match]);
        return match != 0;
    }

    // A live node with this state's key, if any.
    [[nodiscard]] node_id find(const item& s, std::uint64_t code) const {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the slot is only read
        return index.id_in(const_cast<node_store*>(this)->slot_for(s, code));
    }

    // The first live node with this state's key for which is_it(node) holds, if any. Dominance must be off.
    template <class IsIt>
    [[nodiscard]] node_id find_duplicate(const item& s, std::uint64_t code, IsIt is_it) const {
        node_id id = find(s, code);
        if constexpr (has_resource) {
            id = pareto_tree<Items>::nearest_above(items(), nodes.begin(), id, s);
            return id != no_node && is_it(nodes[id]) ? id : no_node;
        } else {
            while (id != no_node && !is_it(nodes[id])) id = pareto_list<Items>::after(nodes[id]);
            return id;
        }
    }

    // The best live node that is, or dominates, this state.
    [[nodiscard]] node_id best_match(const item& s) const {
        const node_id head = find(s, code_of(s));
        if constexpr (has_resource) {
            if (test_.dominance->on) return pareto_tree<Items>::nearest_above(items(), nodes.begin(), head, s);
        }
        return Items::has_dominance ? best_below(head, s) : head;
    }

    // Whether add() would turn such a node away. Any thread may ask, with its own context, while none adds a node.
    RAMIFY_INLINE bool covers(auto& search, const auto& fresh, std::uint64_t code) const {
        if (!merging_ || !(direct() || index.table.usable())) return false;
        const test_type test = test_type::of(items(), search);
        const node_id head = find(fresh.state, code);
        if constexpr (has_resource) {
            if (!sparing) return pareto_tree<Items>::covers(test, nodes.begin(), head, fresh);
        }
        return pareto_list<Items>::covers(test, nodes.begin(), head, fresh);
    }

    // ---- Adding ----

    // Stores the node unless one that is as good is there. Returns whether it did.
    RAMIFY_INLINE bool add(node&& fresh, std::uint64_t code) {
        const auto store = [&]() -> node& { return nodes.push(std::move(fresh)); };
        if (merging_) return enter(test_, fresh, size(), code, store);
        store();
        return true;
    }

    // Stores the node, and leaves the look-up to check().
    RAMIFY_INLINE void add_unchecked(item&& s, const value& g, link from) {
        nodes.add(std::move(s), g, from, Extra{}).unchecked = merging_;
        ++unindexed_;
    }

    // Looks up an unchecked node. If add() would turn it away now, it dies.
    RAMIFY_INLINE bool check(node_id id) {
        nodes[id].unchecked = 0;
        const bool is_new = enter_stored(test_, id, code_of(nodes[id].state));
        unindexed_ -= is_new;
        return is_new;
    }

    // Enters a node that is in the array and not yet in the index. If add() would turn it away, it dies.
    RAMIFY_INLINE bool enter_stored(const test_type& test, node_id id, std::uint64_t code) {
        if (enter(test, nodes[id], id, code, [&]() -> node& { return nodes[id]; })) return true;
        nodes[id].dead = 1;
        return false;
    }

    // The same if it is the first node with its key, without writing to the node. Otherwise it does nothing.
    RAMIFY_INLINE bool enter_if_first(node_id id, std::uint64_t code) {
        id_table::slot& slot = slot_for(nodes[id].state, code);
        if (index.id_in(slot) != no_node) return false;
        slot = index.entry(code, id);
        return true;
    }

    // ---- After the array has been changed from outside ----

    // Empties the index, which had so many ids, so that the nodes can be relinked. Should it fail, make_room() will
    // make each node findable, though not through its Pareto set.
    void clear_index(node_id old_size, std::size_t expected) {
        if (!merging_) return;
        const std::size_t ranks = index.ranks;
        index.clear(old_size, expected);
        if (ranks > 0) return index.use_ranks(ranks);
        try {
            index.table.make_room(0, nodes.size(), [](node_id /*unused*/) { return std::nullopt; });
        } catch (const out_of_memory&) {
            for (node& each : nodes) {
                each.next = no_node;
                each.more = no_node;
                each.indexed = !each.dead;
            }
            throw;
        }
    }

    // Builds the index again, which had so many ids.
    void reindex(node_id old_size, std::size_t expected = 0) {
        clear_index(old_size, expected);
        relink_all(0, size());
    }

    // Enters a node that is known neither to replace nor to be replaced by another.
    void relink(node_id id, std::uint64_t code) {
        nodes[id].indexed = 0;
        unindexed_ += nodes[id].unchecked;
        if (!merging_ || nodes[id].dead || nodes[id].unchecked) return;
        id_table::slot& slot = slot_for(nodes[id].state, code);
        if constexpr (has_resource) {
            const auto never = [](const node& /*unused*/) { return false; };
            if (!sparing) {
                return point_to(slot, code, pareto_tree<Items>::insert(items(), begin(), index.id_in(slot), id, never));
            }
        }
        nodes[id].next = index.id_in(slot);
        point_to(slot, code, id);
    }

    void relink_all(node_id first, node_id end) {
        constexpr node_id at_once = 32;
        for (std::array<std::uint64_t, at_once> codes{}; merging_ && first < end; first += at_once) {
            const node_id count = std::min(at_once, end - first);
            for (node_id i = 0; i < count; ++i) codes[i] = fetch_code_of(nodes[first + i].state);
            for (node_id i = 0; i < count; ++i) relink(first + i, codes[i]);
        }
    }

private:
    RAMIFY_INLINE id_table::slot& slot_for(const item& s, std::uint64_t code) {
        return index.find(code, [&](node_id id) { return items().alike(nodes[id].state, s); });
    }

    // store() is called if the node is new. Its flags are set after that: a copy stalls on a byte just written.
    template <class Store>
    RAMIFY_INLINE bool enter(const test_type& test, const node& fresh, node_id id, std::uint64_t code, Store store) {
        id_table::slot& slot = slot_for(fresh.state, code);
        node_id head = index.id_in(slot);
        if constexpr (has_resource) {
            if (!sparing) {
                if (pareto_tree<Items>::covers(test, begin(), head, fresh)) return false;
                const node& stored = store();
                const auto replaced = [&](const node& old) { return test.replaces(stored, old); };
                point_to(slot, code, pareto_tree<Items>::insert(items(), begin(), head, id, replaced));
                return true;
            }
        }
        if (!pareto_list<Items>::clear_way(test, begin(), head, fresh)) return false;
        store().next = head;
        point_to(slot, code, id);
        return true;
    }

    RAMIFY_INLINE void point_to(id_table::slot& slot, std::uint64_t code, node_id id) {
        if (const node_id old = index.id_in(slot); old != no_node) nodes[old].indexed = 0;
        nodes[id].indexed = 1;
        slot = index.entry(code, id);
    }

    [[nodiscard]] node_id best_below(node_id id, const item& s) const {
        node_id best = no_node;
        const auto consider = [&](node_id other) {
            if (other == no_node) return;
            if (best == no_node || Items::order::better(nodes[other].g, nodes[best].g)) best = other;
        };
        for (; id != no_node; id = pareto_list<Items>::after(nodes[id])) {
            if (items().dominates(nodes[id].state, s)) consider(id);
            if constexpr (has_resource) consider(best_below(nodes[id].more, s));
        }
        return best;
    }

    test_type test_;
    std::size_t unindexed_ = 0;  // nodes that have never been in the index
    bool merging_ = true;
};

}  // namespace ramify::detail
