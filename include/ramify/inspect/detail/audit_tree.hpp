// What the reference subgraph and the reference search share: nodes that point back to their parents.
#pragma once

#include <ramify/detail/containers/general.hpp>
#include <ramify/inspect/detail/audit_context.hpp>

namespace ramify::detail {

template <class V>
struct audit_node : reached_state<V> {
    std::uint32_t parent;   // absent for a root
    std::uint32_t ordinal;  // of the edge from the parent; for a root, its index among the roots
};

template <class V, std::derived_from<audit_node<V>> Node>
class audit_tree {
public:
    std::vector<Node> nodes;
    std::optional<std::pair<std::uint32_t, std::uint32_t>> negative_edge;  // the first forbidden one: node and ordinal

    // The path from a start to a node, given the paths to the roots.
    [[nodiscard]] ordinal_path path_to(std::uint32_t at, const ordinal_paths& to_roots) const {
        std::vector<ordinal_path::step> reversed;
        for (; nodes[at].parent != absent; at = nodes[at].parent) reversed.push_back({nodes[at].ordinal, prunings_});
        ordinal_path path = to_roots[nodes[at].ordinal];
        path.steps.insert(path.steps.end(), reversed.rbegin(), reversed.rend());
        return path;
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }

protected:
    audit_tree(audit_context<V>& context, pruning_set prunings) : context_(context), prunings_(prunings) {}

    // Passes each child of a node to `visit`, which may add() it.
    const erased_expansion<V>& expand(std::uint32_t at, auto visit) {
        const auto& out = context_.expand(nodes[at], prunings_);
        if (out.negative_edge != absent && !negative_edge) negative_edge = {at, out.negative_edge};
        for (const auto& child : out.children)
            visit(audit_node<V>{{child.state, saturated_sum(nodes[at].g, child.edge)}, at, child.ordinal}, child.edge);
        return out;
    }

    void add(Node added) {
        if (added.parent != absent) added.state = context_.model.store(added.state);
        nodes.push_back(added);
    }

    audit_context<V>& context_;
    pruning_set prunings_;

private:
    typename erased_model<V>::scope scope_{context_.model};
};

}  // namespace ramify::detail
