// The dominance test, and the Pareto set of a key: its nodes of which none makes another needless. They are kept in a
// list, or under resource() in a search tree, so that thousands of them need not be gone through.
#pragma once

#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/model/optional.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/result.hpp>

#include <type_traits>

namespace ramify::detail {

// The `duplicates` and `dominance` prunings. Each thread has its own, since it counts their hits.
template <class Items>
struct dominance_test {
    const Items* items = nullptr;
    stats::pruning* duplicates = nullptr;
    stats::pruning* dominance = nullptr;

    static dominance_test of(const Items& items, auto& search) {
        return {&items, &search.rules.duplicates(), &search.rules.dominance()};
    }

    [[nodiscard]] bool merging() const { return duplicates->on || (Items::has_dominance && dominance->on); }

    // Whether `a` makes `b`, which has the same key, needless. Counts the hit if so.
    RAMIFY_INLINE bool replaces(const auto& a, const auto& b) const {
        using item = typename Items::state;
        bool as_good = !Items::order::improves(b.g, a.g);
        if constexpr (std::is_trivially_copyable_v<item> && sizeof(item) <= 64) {
            as_good &= items->dominates(a.state, b.state);  // cheaper than a branch that cannot be predicted
        } else {
            as_good = as_good && items->dominates(a.state, b.state);
        }
        if (!as_good) return false;
        if constexpr (requires { a.extra.spares(b.extra, true); }) {
            if (a.extra.spares(b.extra, !Items::order::improves(a.g, b.g))) return false;
        }
        return counts_hit(!Items::has_dominance || items->dominates(b.state, a.state));
    }

    // For a node that is dominated, and is a duplicate if it `also_dominates`. False if that pruning is off.
    RAMIFY_INLINE bool counts_hit(bool also_dominates) const {
        const bool duplicate = !Items::has_dominance || (duplicates->on & also_dominates);
        if (!duplicate && !dominance->on) return false;
        ++(duplicate ? duplicates : dominance)->hits;
        return true;
    }
};

// As much of a node as the dominance test reads.
template <class Items>
struct arrival {
    const typename Items::state& state;
    const typename Items::value& g;
    nothing<> extra{};
};

// Linked by `next`. Without dominance there is never more than one.
template <class Items>
struct pareto_list {
    static node_id after([[maybe_unused]] const auto& node) {
        if constexpr (Items::has_dominance) {
            return node.next;
        } else {
            return no_node;
        }
    }

    static bool covers(const dominance_test<Items>& test, const auto* nodes, node_id head, const auto& fresh) {
        for (node_id id = head; id != no_node; id = after(nodes[id])) {
            if (test.replaces(nodes[id], fresh)) return true;
        }
        return false;
    }

    // False if a member replaces `fresh`; otherwise those that it replaces are dead, and `head` leads to the rest.
    template <class Node>
    RAMIFY_INLINE static bool clear_way(const dominance_test<Items>& test, Node* nodes, node_id& head,
                                        const Node& fresh) {
        for (node_id id = head, before = no_node; id != no_node; id = after(nodes[id])) {
            Node& old = nodes[id];
            if (test.replaces(old, fresh)) return false;
            if (test.replaces(fresh, old)) {
                old.dead = 1;
                if (before == no_node) {
                    head = after(old);
                } else {
                    nodes[before].next = old.next;
                }
            } else {
                before = id;
            }
        }
        return true;
    }
};

// A treap in order of resource(): `next` leads to less and `more` to more. Within a Pareto set, more resource goes with
// a worse value, so only a newcomer's neighbours in this order can replace it or be replaced by it.
template <class Items>
struct pareto_tree {
    // Of those with no less resource than this state, the one with the least.
    static node_id nearest_above(const Items& items, const auto* nodes, node_id at, const auto& state) {
        const auto wanted = items.resource(state);
        node_id found = no_node;
        while (at != no_node) {
            const bool enough = !(items.resource(nodes[at].state) < wanted);
            if (enough) found = at;
            at = enough ? nodes[at].next : nodes[at].more;
        }
        return found;
    }

    static bool covers(const dominance_test<Items>& test, const auto* nodes, node_id root, const auto& fresh) {
        const node_id member = nearest_above(*test.items, nodes, root, fresh.state);
        return member != no_node && test.replaces(nodes[member], fresh);
    }

    // Adds a stored node, and takes out as dead those for which replaced(member) holds. Returns the new root.
    template <class Node, class Replaced>
    static node_id insert(const Items& items, Node* nodes, node_id root, node_id id, Replaced replaced) {
        const auto own = items.resource(nodes[id].state);
        node_id lower = no_node;
        node_id higher = no_node;
        node_id* lower_end = &lower;
        node_id* higher_end = &higher;
        while (root != no_node) {
            const bool above = own < items.resource(nodes[root].state);
            node_id*& end = above ? higher_end : lower_end;
            *end = root;
            end = above ? &nodes[root].next : &nodes[root].more;
            root = *end;
        }
        *lower_end = *higher_end = nodes[id].next = nodes[id].more = no_node;
        while (lower != no_node) {
            node_id* greatest = &lower;
            while (nodes[*greatest].more != no_node) greatest = &nodes[*greatest].more;
            if (!replaced(nodes[*greatest])) break;
            nodes[*greatest].dead = 1;
            *greatest = nodes[*greatest].next;
        }
        return join(nodes, join(nodes, lower, id), higher);
    }

private:
    static node_id join(auto* nodes, node_id lower, node_id higher) {
        node_id root = no_node;
        node_id* end = &root;
        while (lower != no_node && higher != no_node) {
            const bool lower_first = mix(mix(0, lower), 0) > mix(mix(0, higher), 0);
            node_id& taken = lower_first ? lower : higher;
            *end = taken;
            end = lower_first ? &nodes[taken].more : &nodes[taken].next;
            taken = *end;
        }
        *end = lower != no_node ? lower : higher;
        return root;
    }
};

}  // namespace ramify::detail
