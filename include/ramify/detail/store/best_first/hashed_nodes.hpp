// The general store of a best-first search: a node for each state that is kept, with its id in the open list.
//
// When a child is looked up depends on what became of the last ones:
//   - If most were new, and there are few to a parent, only when its turn comes. Most nodes never have one, and the
//     duplicates that wait meanwhile add only a fraction to the memory.
//   - If many were duplicates, or the model has a costly_bound, before its bound is asked.
//   - Otherwise after that, so that a child which the bound prunes is not even hashed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <ramify/detail/store/node_store.hpp>
#include <span>

namespace ramify::detail {

template <class Context>
class hashed_nodes {
    using model = typename Context::model_type;

public:
    using item = node_id;

    node_store<model> store;
    int novelty = 0;                // above zero if more than two in three of the last look-ups found nothing
    std::size_t last_children = 0;  // of the last parent

    explicit hashed_nodes(memory_budget& memory) : store(memory) {}

    // If `two_queues`, a node is also in a second open list, where a duplicate that waits would weaken the dual bound.
    void start(Context& search, bool two_queues) {
        search_ = &search;
        may_wait_ = !two_queues && !model::costly_bound;
        novelty = pruned_ = 0;
        last_children = 0;
        // The last search is a fair guess at this one, as long as a wrong guess costs little.
        store.start(search.model, search, std::min<std::size_t>(store.size(), 1500));
    }

    // ---- Entries of the open list ----

    [[nodiscard]] const typename model::state& state_of(item id) const { return store[id].state; }
    [[nodiscard]] bool stale(const auto& entry) const { return store[entry.item].dead || store[entry.item].closed; }

    void prefetch(item id) const {
        if (store.index.table.large() && store[id].unchecked) static_cast<void>(store.fetch_code_of(store[id].state));
    }

    // Whether a node whose turn has come is a duplicate. In a large table that waits for prepare(), to give the cache
    // miss time.
    bool is_duplicate(item id) { return !store.index.table.large() && !is_new(id); }

    void close(const auto& entry) { store[entry.item].closed = 1; }

    // ---- Children ----

    // Call with all the children of a parent, before covers() and insert(). Returns the id that they are linked to, or
    // no_node if the parent turns out to be a duplicate.
    template <class Child>
    RAMIFY_INLINE node_id prepare(item parent, std::span<Child> children) {
        if (store[parent].unchecked &&
            store.index.table.large()) {  // a child may be next, so let the cache misses overlap
            for (const Child& each : children) static_cast<void>(store.fetch_code_of(each.state));
        }
        if (!is_new(parent)) return no_node;
        prepare(children);
        return parent;
    }

    // The same for starts.
    template <class Child>
    RAMIFY_INLINE void prepare(std::span<Child> children) {
        store.make_room(children.size());
        waits_ = may_wait_ && novelty > 0 && last_children <= 4 && !store.direct();
        looks_first_ = !waits_ && (model::costly_bound || pruned_ <= 0);
        last_children = children.size();
        if constexpr (model::has_bound) pruned_ = std::clamp(pruned_ + static_cast<int>(children.size()), -64, 64);
        if (!looks_first_) return;
        for (Child& each : children) each.code = store.fetch_code_of(each.state);
        store.prefetch_matches(children);
    }

    // Whether a child is known to be needless before its bound is asked.
    RAMIFY_INLINE bool covers(const auto& child) {
        if (!model::has_bound || !looks_first_ || (novelty > 0 && !model::costly_bound)) return false;
        if (!store.covers(*search_, arrival<model>{child.state, child.g}, child.code)) return false;
        pruned_ -= 4;
        return !note(false);
    }

    // Stores the child unless a node that is as good is there, and then calls added(item).
    template <class Added>
    RAMIFY_INLINE void insert(auto& child, link from, Added added) {
        if constexpr (model::has_bound) pruned_ -= 4;
        if (!looks_first_ && !waits_) child.code = store.code_of(child.state);

        if (waits_) {
            store.add_unchecked(std::move(child.state), child.g, from);
        } else if (!note(store.add({std::move(child.state), child.g, from, {}}, child.code))) {
            return;
        }
        added(store.size() - 1);
    }

    // ---- Lines ----

    [[nodiscard]] node_id link_count() const { return store.size(); }
    [[nodiscard]] link link_of(node_id id) const { return store[id].from(); }
    [[nodiscard]] double seconds_to_free() const { return store.seconds_to_free(); }

private:
    RAMIFY_INLINE bool is_new(node_id id) {
        if (!store[id].unchecked) return true;
        store.make_room(0);  // which finishes an index whose growth was interrupted
        return note(store.check(id));
    }

    RAMIFY_INLINE bool note(bool found_nothing) {
        novelty = std::clamp(novelty + (found_nothing ? 1 : -2), -64, 64);
        return found_nothing;
    }

    Context* search_ = nullptr;
    int pruned_ = 0;  // above zero if the bound pruned more than three in four of the last children
    bool may_wait_ = false;
    bool waits_ = false;        // the look-ups of these children are put off
    bool looks_first_ = false;  // these children have their codes, and their slots are being fetched
};

}  // namespace ramify::detail
