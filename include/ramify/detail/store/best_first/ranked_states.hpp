// The store of a best-first search over small states with a rank(). It keeps no nodes: each rank has a cell with its
// best value, a state lives in the open list until it is expanded, and then only its link is kept.
#pragma once

#include <cstddef>
#include <ramify/detail/store/best_first/link_list.hpp>
#include <ramify/detail/store/rank_cells.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class ranked_states {
    using model = typename Context::model_type;

public:
    struct item {
        typename model::state state;
        node_id cell;
        link from;

        // In the order in which they are inserted: the starts first.
        bool operator<(const item& other) const {
            return std::pair(from.parent + 1, from.ordinal) < std::pair(other.from.parent + 1, other.from.ordinal);
        }
    };

    rank_cells<Context> cells;
    link_list links;

    explicit ranked_states(memory_budget& memory) : cells(memory), links(memory), closed_(memory) {}

    // If `two_queues`, a state is also in a second open list, which must be able to tell that it has been expanded.
    void start(Context& search, bool two_queues) {
        two_queues_ = two_queues;
        links.clear();
        cells.start(search);
        if (two_queues) closed_.reset(cells.size());
    }

    // ---- Entries of the open list ----

    static const typename model::state& state_of(const item& open) { return open.state; }

    [[nodiscard]] RAMIFY_INLINE bool stale(const auto& entry) const {
        return model::order::better(cells[entry.item.cell], entry.g) || (two_queues_ && closed_.test(entry.item.cell));
    }

    void prefetch(const item& open) const { detail::prefetch(&cells[open.cell]); }
    static bool is_duplicate(const item& /*open*/) { return false; }

    // Unless one of its own children has improved its cell.
    RAMIFY_INLINE void close(const auto& entry) {
        if (two_queues_ && !stale(entry)) closed_.insert(entry.item.cell);
    }

    // ---- Children ----

    // For child_list::gather.
    [[nodiscard]] auto quick_test() { return cells.quick_test(); }

    // Returns the id that the children of this parent are linked to.
    RAMIFY_INLINE node_id prepare(const item& parent, const auto& /*children*/) { return links.add(parent.from); }

    // For children that have not been through quick_test().
    void prepare(const auto& starts) const {
        for (auto& each : starts) each.code = cells.rank_of(each.state);
    }

    // Call it before insert(). The child's code becomes its cell.
    RAMIFY_INLINE bool covers(auto& child) {
        const node_id cell = cells.cell_of(static_cast<std::size_t>(child.code));
        if (two_queues_) closed_.extend(cell);
        child.code = cell;
        return cells.covers(cell, child.g);
    }

    // Stores the child, and calls added(item).
    template <class Added>
    RAMIFY_INLINE void insert(const auto& child, link from, Added added) {
        const auto cell = static_cast<node_id>(child.code);
        cells.set(cell, child.g);
        if (two_queues_) closed_.erase(cell);
        added(item{child.state, cell, from});
    }

    // ---- Lines ----

    [[nodiscard]] node_id link_count() const { return links.size(); }
    [[nodiscard]] link link_of(node_id id) const { return links[id]; }
    [[nodiscard]] double seconds_to_free() const { return static_cast<double>(links.size()) * 1e-9; }

private:
    bit_set closed_;  // by cell
    bool two_queues_ = false;
};

}  // namespace ramify::detail
