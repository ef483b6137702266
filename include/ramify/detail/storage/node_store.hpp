// The states that a search has reached, numbered in order, with the `duplicates` and `dominance` prunings.
// The index leads from a key to one of its live nodes, from which the others hang (see rivals.hpp).
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/model/model.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/id_table.hpp>
#include <ramify/detail/storage/node.hpp>
#include <ramify/detail/storage/node_index.hpp>
#include <ramify/detail/storage/rivals.hpp>
#include <ramify/detail/storage/teardown.hpp>
#include <ramify/result.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace ramify::detail {

template <class Items, class Extra = nothing<>, bool Ranked = Items::has_rank>
class node_store {
    using item = typename Items::state;
    using value = typename Items::value;
    using order = typename Items::order;
    static constexpr bool has_resource = WithResource<Items>;

public:
    using items = Items;

    using node = stored_node<Items, Extra>;

    bool sparing = false;  // set it if Extra::spares may say yes: rivals then have no order

    explicit node_store(meter& memory) : nodes_(memory), index_(memory) {}

    // Forgets all nodes.
    void start(const Items& hooks, stats::pruning& duplicates, stats::pruning& dominance, std::size_t expected = 0) {
        items_ = &hooks;
        judge_ = {&hooks, &duplicates, &dominance};
        merging_ = judge_.merging();

        novelty_ = 0;
        unlisted_ = 0;
        index_.clear(size(), expected);
        nodes_.clear();
        if constexpr (Ranked) {
            index_.use_ranks(hooks.ranks());
            if (direct()) hooks.watch_ranks();
        }
    }

    [[nodiscard]] node_id size() const { return static_cast<node_id>(nodes_.size()); }
    node& operator[](node_id id) { return nodes_[id]; }
    const node& operator[](node_id id) const { return nodes_[id]; }
    node* begin() { return nodes_.begin(); }
    node* end() { return nodes_.end(); }

    [[nodiscard]] double seconds_to_free() const { return detail::seconds_to_free(nodes_); }

    // Call before adding. False if interrupted() asked for a pause.
    template <class Interrupted>
    bool make_room(std::size_t more, Interrupted interrupted) {
        make_room_for_nodes(more);
        return !hashed() ||
               index_.table.make_room(
                   nodes_.size(), more, [&](node_id id) { return listed_hash(id); }, interrupted, unlisted_);
    }

    // Where a state belongs in the index: its hash or its rank. Starts to fetch that part of the index.
    [[nodiscard]] std::uint64_t place_of(const item& s, bool fetch = true) const {
        if constexpr (Ranked) {
            if (direct()) return items_->checked_rank(s, index_.ranks);
        }
        const std::uint64_t hash = items_->hash(s);
        if (fetch) index_.table.prefetch(hash);
        return hash;
    }

    void prefetch_place(std::uint64_t place) const { index_.prefetch(place); }

    // Once the place has come. False if there is most likely no rival.
    [[nodiscard]] RAMIFY_INLINE bool prefetch_rival(std::uint64_t place) const {
        if (!index_.table.large()) return true;
        const node_id rival = index_.table.likely_id(place);
        if (rival != 0) prefetch_whole(nodes_[rival]);
        return rival != 0;
    }

    // Whether the index is an array by rank.
    [[nodiscard]] bool direct() const { return index_.direct(); }

    // A test of whether a state is needless, quick enough to come before all else: under rank(), without dominance.
    // Otherwise it always says no. It holds until a node is added, and counts no hits.
    [[nodiscard]] auto quick_test() const {
        const bool on = direct() && merging_ && !Items::has_dominance && !nodes_.empty();
        const Items* hooks = items_;
        const id_table::slot* entries = index_.by_rank.begin();
        const node* all = nodes_.begin();
        const node_id first = index_.first_entry;
        const std::size_t ranks = index_.ranks;
        return [=]([[maybe_unused]] const item& s, [[maybe_unused]] const value& g) RAMIFY_INLINE {
            if constexpr (Ranked) {
                if (!on) return false;
                const node_id entry = entries[hooks->checked_rank(s, ranks)];
                const bool as_good = !order::improves(g, all[std::max(entry, first) - first].g);
                return static_cast<bool>((entry >= first) & as_good);
            } else {
                return false;
            }
        };
    }

    // Starts to fetch the nodes that a batch will be compared with.
    template <class Batch>
    void prefetch_rivals(const Batch& batch) const {
        if (!index_.table.large()) return;
        for (const auto& each : batch) prefetch(nodes_.begin() + index_.table.likely_id(each.place));
    }

    // A live node with this state's key, if any.
    [[nodiscard]] node_id find(const item& s, std::uint64_t place) const {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the slot is only read
        return index_.id_in(const_cast<node_store*>(this)->slot_for(s, place));
    }

    // The first live node with this state's key for which is_it(node) holds, if any. Dominance must be off.
    template <class IsIt>
    [[nodiscard]] node_id find_twin(const item& s, std::uint64_t place, IsIt is_it) const {
        node_id id = find(s, place);
        if constexpr (has_resource) {
            id = rival_tree<Items>::nearest_above(*items_, nodes_.begin(), id, s);
            return id != no_node && is_it(nodes_[id]) ? id : no_node;
        } else {
            while (id != no_node && !is_it(nodes_[id])) id = rival_list<Items>::after(nodes_[id]);
            return id;
        }
    }

    // The best live node that is, or dominates, this state.
    node_id best_match(const item& s) {
        const node_id head = find(s, place_of(s));
        if constexpr (has_resource) {
            if (judge_.dominance->on) return rival_tree<Items>::nearest_above(*items_, nodes_.begin(), head, s);
        }
        return Items::has_dominance ? best_below(head, s) : head;
    }

    // Whether add() would turn such a node away.
    bool covers(const item& s, const value& g, std::uint64_t place) { return covers(judge_, arrival{s, g, {}}, place); }

    // The same for any thread, while none adds a node.
    bool covers(const referee<Items>& judge, const auto& fresh, std::uint64_t place) const {
        if (!merging_ || !(direct() || index_.table.usable())) return false;
        const node_id head = find(fresh.state, place);
        if constexpr (has_resource) {
            if (!sparing) return rival_tree<Items>::covers(judge, nodes_.begin(), head, fresh);
        }
        return rival_list<Items>::covers(judge, nodes_.begin(), head, fresh);
    }

    // Stores the node unless one that is as good is there. Returns whether it did.
    RAMIFY_INLINE bool add(node&& fresh, std::uint64_t place) {
        const auto store = [&]() -> node& { return nodes_.push(std::move(fresh)); };
        if (merging_) return noted(enter(judge_, fresh, size(), place, store));
        store();
        return true;
    }

    // Stores the node, and leaves the look-up to check().
    void add_unchecked(node&& fresh) {
        nodes_.push(std::move(fresh)).unchecked = merging_;
        ++unlisted_;
    }

    // False if the node was unchecked, and add() would turn it away now.
    RAMIFY_INLINE bool check(node_id id) {
        node& late = nodes_[id];
        if (!late.unchecked) return true;
        late.unchecked = 0;
        const bool is_new = noted(enter(judge_, late, id, items_->hash(late.state), [&]() -> node& { return late; }));
        unlisted_ -= is_new;
        return is_new;
    }

    void prefetch_for_check(node_id id) const {
        if (index_.table.large() && nodes_[id].unchecked) index_.table.prefetch(items_->hash(nodes_[id].state));
    }

    [[nodiscard]] bool large() const { return index_.table.large(); }

    // Whether more than two in three of the nodes lately looked up were new.
    [[nodiscard]] bool mostly_new() const { return novelty_ > 0; }

    // A slice of keeping, in order, the nodes for which wanted(node, id) holds. `kept` counts them; after the last
    // slice, truncate to that. They cannot be found again before they are relinked.
    template <class Wanted>
    void retain(node_id first, node_id end, node_id& kept, Wanted wanted)
        requires(!Ranked)
    {
        node_id to = kept;
        for (node_id id = first; id < end; ++id) {
            const bool keep = wanted(nodes_[id], id);
            if constexpr (std::is_trivially_copyable_v<item> && sizeof(node) <= 64) {
                nodes_[to] = nodes_[id];  // cheaper than a branch that cannot be predicted
            } else if (keep && to != id) {
                nodes_[to] = std::move(nodes_[id]);
            }
            to += keep;
        }
        kept = to;
    }
    void truncate(node_id count) { nodes_.truncate(count); }

    // ---- For threads, which move nodes between stores ----

    void make_room_for_nodes(std::size_t more) {
        if (nodes_.size() + more >= id_table::most_ids) throw out_of_memory{};
        nodes_.make_room(more);
    }
    void build_at(node_id id, node&& moved) { nodes_.build_at(id, std::move(moved)); }
    void count_built(std::size_t count) { nodes_.count_built(count); }

    // For a node that neither replaces nor is replaced by another.
    void add_known(node&& moved, std::uint64_t place) {
        nodes_.push(std::move(moved));
        if (merging_) relink(size() - 1, place);
    }

    void forget() {
        nodes_.clear();
        index_.table.clear();
    }

    // Empties the index, in the memory that it has, so that the nodes can be relinked. Should it fail, make_room()
    // will make each findable, though not through its rivals.
    void clear_index(std::size_t expected)
        requires(!Ranked)
    {
        if (!merging_) return;
        index_.table.clear(expected);
        try {
            index_.table.make_room(0, nodes_.size(), [](node_id /*unused*/) { return std::nullopt; }, uninterrupted);
        } catch (const out_of_memory&) {
            for (node& each : nodes_) {
                each.next = no_node;
                each.more = no_node;
                each.indexed = !each.dead;
            }
            throw;
        }
    }

    void relink_all(node_id first, node_id end) {
        constexpr node_id at_once = 32;
        for (std::array<std::uint64_t, at_once> places{}; merging_ && first < end; first += at_once) {
            const node_id count = std::min(at_once, end - first);
            for (node_id i = 0; i < count; ++i) places[i] = place_of(nodes_[first + i].state);
            for (node_id i = 0; i < count; ++i) relink(first + i, places[i]);
        }
    }

private:
    template <class Store>
    friend class shared_store;
    template <class>
    friend struct stored;

    struct arrival {
        const item& state;
        const value& g;
        nothing<> extra;
    };

    [[nodiscard]] bool hashed() const { return merging_ && !direct(); }

    [[nodiscard]] std::optional<std::uint64_t> listed_hash(node_id id) const {
        return nodes_[id].indexed ? std::optional(items_->hash(nodes_[id].state)) : std::nullopt;
    }

    RAMIFY_INLINE id_table::slot& slot_for(const item& s, std::uint64_t place) {
        return index_.find(place, [&](node_id id) { return items_->alike(nodes_[id].state, s); });
    }

    RAMIFY_INLINE bool noted(bool is_new) {
        novelty_ = std::clamp(novelty_ + (is_new ? 1 : -2), -64, 64);
        return is_new;
    }

    // store() is called if the node is new. Its flags are set after that: a copy stalls on a byte just written.
    template <class Store>
    RAMIFY_INLINE bool enter(const referee<Items>& judge, const node& fresh, node_id id, std::uint64_t place,
                             Store store) {
        id_table::slot& slot = slot_for(fresh.state, place);
        node_id head = index_.id_in(slot);
        if constexpr (has_resource) {
            if (!sparing) {
                if (rival_tree<Items>::covers(judge, nodes_.begin(), head, fresh)) return false;
                const node& stored = store();
                const auto replaced = [&](const node& old) { return judge.replaces(stored, old); };
                lead_to(slot, place, rival_tree<Items>::insert(*items_, nodes_.begin(), head, id, replaced));
                return true;
            }
        }
        if (!rival_list<Items>::clear_way(judge, nodes_.begin(), head, fresh)) return false;
        store().next = head;
        lead_to(slot, place, id);
        return true;
    }

    RAMIFY_INLINE bool enter_if_first(const item& s, node_id id, std::uint64_t place) {
        id_table::slot& slot = slot_for(s, place);
        if (index_.id_in(slot) != no_node) return false;
        slot = index_.entry(place, id);
        return true;
    }

    // Enters a node that is known to have no rival that replaces it, or that it replaces.
    void relink(node_id id, std::uint64_t place) {
        nodes_[id].indexed = 0;
        if (nodes_[id].dead) return;
        id_table::slot& slot = slot_for(nodes_[id].state, place);
        if constexpr (has_resource) {
            const auto never = [](const node& /*unused*/) { return false; };
            if (!sparing)
                return lead_to(slot, place,
                               rival_tree<Items>::insert(*items_, nodes_.begin(), index_.id_in(slot), id, never));
        }
        nodes_[id].next = index_.id_in(slot);
        lead_to(slot, place, id);
    }

    RAMIFY_INLINE void lead_to(id_table::slot& slot, std::uint64_t place, node_id id) {
        if (const node_id old = index_.id_in(slot); old != no_node) nodes_[old].indexed = 0;
        nodes_[id].indexed = 1;
        slot = index_.entry(place, id);
    }

    [[nodiscard]] node_id best_below(node_id id, const item& s) const {
        node_id best = no_node;
        const auto consider = [&](node_id rival) {
            if (rival != no_node && (best == no_node || order::better(nodes_[rival].g, nodes_[best].g))) best = rival;
        };
        for (; id != no_node; id = rival_list<Items>::after(nodes_[id])) {
            if (items_->dominates(nodes_[id].state, s)) consider(id);
            if constexpr (has_resource) consider(best_below(nodes_[id].more, s));
        }
        return best;
    }

    buffer<node> nodes_;
    node_index<Ranked> index_;
    std::size_t unlisted_ = 0;  // nodes that have never been in the index
    const Items* items_ = nullptr;
    referee<Items> judge_;
    int novelty_ = 0;
    bool merging_ = true;
};

// Children are stored a batch at a time, so that their cache misses overlap.
inline constexpr std::size_t batch_size = 96;

}  // namespace ramify::detail
