// A piece of the state space as an explicit graph, built breadth first with only identical states merged.
//
//     roots --> expanded nodes --> frontier (not expanded, when the work ran out)
//
// Each node gets two values: the best finish within the graph, and a bound that no finish beats, even one that leaves
// through the frontier. Without a frontier they are equal. A finding always sets a finish against such a bound, so
// running out of work cannot cause a false one.
#pragma once

#include <ramify/inspect/detail/audit_tree.hpp>
#include <span>

namespace ramify::detail {

template <class V>
struct subgraph_node : audit_node<V> {
    std::uint32_t depth = 0;
    std::uint32_t first_arc = 0, end_arc = 0;
    bool on_frontier = true;
};

template <class V>
class reference_subgraph : public audit_tree<V, subgraph_node<V>> {
    using tree = audit_tree<V, subgraph_node<V>>;

public:
    using tree::nodes;

    struct arc {
        std::uint32_t from, to, ordinal;
        V edge;
    };
    // A node's distance, as in a shortest-path algorithm.
    struct label {
        std::optional<V> value{};  // empty if there is no path
        std::uint32_t moves = 0;
        std::uint32_t via = absent;  // the path's arc at this node
        bool unbounded = false;      // for a bound: any value may be possible
    };

    std::vector<arc> arcs;
    std::vector<std::uint32_t> root_nodes;
    std::vector<label> best_finish, finish_bound;  // by node
    bool complete = true;                          // there is no frontier, and the labels converged
    bool has_improving_cycle = false;

    reference_subgraph(audit_context<V>& context, const std::vector<reached_state<V>>& roots, pruning_set prunings,
                       std::uint64_t max_work)
        : tree(context, prunings) {
        // The first call of emit.so_far() changes which states are identical, so the graph is then built again.
        const bool knew = context.model.reads_so_far;
        build(roots, max_work);
        if (knew != context.model.reads_so_far) build(roots, max_work);
        finish_bound.assign(nodes.size(), {.unbounded = true});
        if (label_best_finishes()) label_bounds();
    }

    // Valid until the graph grows.
    [[nodiscard]] std::span<const arc> arcs_from(std::uint32_t at) const {
        return {arcs.data() + nodes[at].first_arc, arcs.data() + nodes[at].end_arc};
    }

    // The node of this very state, or absent.
    [[nodiscard]] std::uint32_t find(const reached_state<V>& s) const {
        const auto found = by_hash_.find(context_.state_hash(s));
        return found != by_hash_.end() && context_.identical(nodes[found->second], s) ? found->second : absent;
    }

    // Gives each node the g and the parent of the best path to it, in place of the first path that was found.
    void use_best_paths() {
        std::vector<label> best(nodes.size());
        for (const std::uint32_t root : root_nodes) best[root].value = nodes[root].g;
        if (!bellman_ford(best, &arc::from, &arc::to)) return;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (best[i].via == absent) continue;
            nodes[i].g = *best[i].value;
            nodes[i].depth = best[i].moves;
            nodes[i].parent = arcs[best[i].via].from;
            nodes[i].ordinal = arcs[best[i].via].ordinal;
        }
    }

    // Extends a path to node `at` by that node's best finish.
    [[nodiscard]] ordinal_path with_best_finish(ordinal_path path, std::uint32_t at) const {
        for (; best_finish[at].via != absent; at = arcs[best_finish[at].via].to)
            path.steps.push_back({arcs[best_finish[at].via].ordinal, this->prunings_});
        return path;
    }

protected:
    using tree::context_;

    // Takes a node off the frontier, if it can be expanded.
    void expand_node(std::uint32_t at) {
        nodes[at].first_arc = static_cast<std::uint32_t>(arcs.size());
        const auto& out = this->expand(at, [&](const audit_node<V>& child, const V& edge) {
            arcs.push_back({at, find_or_add(child), child.ordinal, edge});
        });
        nodes[at].end_arc = static_cast<std::uint32_t>(arcs.size());
        nodes[at].on_frontier = !out.complete;
    }

    // Works backwards from the goals. Returns false if there are none, or if the labels do not converge.
    bool label_best_finishes() {
        complete = std::ranges::none_of(nodes, &subgraph_node<V>::on_frontier);
        best_finish.assign(nodes.size(), {});
        if (!context_.info.has_goal) return false;
        std::vector<label> best = goal_labels();
        if (!bellman_ford(best, &arc::to, &arc::from)) {
            has_improving_cycle = found_cycle_ && sums_exactly<V>;
            return complete = false;
        }
        best_finish = std::move(best);
        return true;
    }

private:
    void build(const std::vector<reached_state<V>>& roots, std::uint64_t max_work) {
        const std::uint64_t end = context_.work_end(max_work);
        nodes.clear();
        arcs.clear();
        root_nodes.clear();
        by_hash_.clear();
        this->negative_edge.reset();
        for (std::uint32_t i = 0; i < roots.size(); ++i) root_nodes.push_back(find_or_add({roots[i], absent, i}));
        for (std::uint32_t at = 0; at < nodes.size() && !context_.must_stop(end); ++at) expand_node(at);
    }

    std::uint32_t find_or_add(const audit_node<V>& node) {
        const std::uint32_t id = this->size();
        const std::uint32_t first = by_hash_.try_emplace(context_.state_hash(node), id).first->second;
        if (first != id && context_.identical(nodes[first], node)) return first;
        this->add({node, node.parent == absent ? 0 : nodes[node.parent].depth + 1});
        return id;
    }

    [[nodiscard]] std::vector<label> goal_labels() const {
        std::vector<label> labels(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (context_.model.goal(nodes[i].state)) labels[i].value = V{};
        }
        return labels;
    }

    // Each frontier node counts as the best finish that it could have.
    void label_bounds() {
        std::vector<label> bounds = complete ? best_finish : goal_labels();
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (!nodes[i].on_frontier) continue;
            bounds[i] =
                context_.info.maximising ? label{.unbounded = true} : label{context_.trivial_bound(nodes[i].state)};
        }
        if (complete || bellman_ford(bounds, &arc::to, &arc::from)) finish_bound = std::move(bounds);
    }

    // Spreads labels along each arc from its `tail` to its `head`, and returns whether they converged. Dijkstra's
    // algorithm would not do, since edges may have either sign.
    bool bellman_ford(std::vector<label>& labels, std::uint32_t arc::* tail, std::uint32_t arc::* head) {
        std::vector<small_vector<std::uint32_t, 4>> arcs_at(nodes.size());
        for (std::uint32_t i = 0; i < arcs.size(); ++i) arcs_at[arcs[i].*tail].push_back(i);

        std::vector<std::uint32_t> queue;
        std::vector<char> queued(nodes.size());
        const auto enqueue = [&](std::uint32_t at) {
            if (std::exchange(queued[at], 1) == 0) queue.push_back(at);
        };
        for (std::uint32_t at = 0; at < nodes.size(); ++at) {
            if (labels[at].value || labels[at].unbounded) enqueue(at);
        }
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const std::uint32_t at = queue[next];
            queued[at] = 0;
            found_cycle_ = labels[at].moves > nodes.size();
            if (found_cycle_ || next > 32 * nodes.size() + 100'000) return false;
            for (const std::uint32_t i : arcs_at[at]) {
                if (relax(labels[at], i, labels[arcs[i].*head])) enqueue(arcs[i].*head);
            }
        }
        return true;
    }

    // Returns whether `to` changed. Where sums are exact, fewer moves break a tie.
    bool relax(const label& from, std::uint32_t via, label& to) {
        context_.count_comparison();
        if (to.unbounded) return false;
        if (from.unbounded) return to.unbounded = true;
        const std::optional<V> value = context_.try_sum(*from.value, arcs[via].edge);
        if (!value) return false;
        if (to.value && !context_.improves(*value, *to.value)) {
            if (!sums_exactly<V> || context_.improves(*to.value, *value) || from.moves + 1 >= to.moves) return false;
        }
        to = {value, from.moves + 1, via};
        return true;
    }

    hash_map<std::uint64_t, std::uint32_t> by_hash_;
    bool found_cycle_ = false;  // in the last call of bellman_ford()
};

}  // namespace ramify::detail
