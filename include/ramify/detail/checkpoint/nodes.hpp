// Nodes and lines in a checkpoint. An index is not saved, but built again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/store/node_store.hpp>
#include <ramify/detail/store/rank_cells.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

// ---- Lines ----

// A line is its ordinals, each plus one, from the end back to the start, and then a zero.
template <class LinkOf>
void save_choices(archive& file, link last, LinkOf link_of) {
    for (;; last = link_of(last.parent)) {
        file.number(std::uint64_t{last.ordinal} + 1);
        if (last.parent == no_node) break;
    }
    file.number(0);
}

[[gnu::cold, gnu::noinline]] inline std::vector<std::uint32_t> load_choices(archive& file) {
    std::vector<std::uint32_t> choices;
    while (const std::uint64_t next = file.number(0, no_node)) choices.push_back(static_cast<std::uint32_t>(next - 1));
    archive::require(!choices.empty() && choices.back() < file.start_count);
    std::reverse(choices.begin(), choices.end());
    return choices;
}

// The part of an engine_format for an engine whose lines are links.
template <class Context>
struct linked_format {
    static constexpr bool possible = can_save<typename Context::model_type>;

    static void describe(const auto& /*settings*/, digest& /*sum*/) {}

    static void save_line(archive& file, const auto& engine, const Context& search, line_kind kind) {
        save_choices(file, search.incumbent.ends[kind].from, engine.link_of());
    }

    // Plays the line to the visitor that make_visitor(length) returns.
    static void load_line(archive& file, Context& search, auto make_visitor) {
        const std::vector<std::uint32_t> choices = load_choices(file);
        auto visit = make_visitor(choices.size());
        play_choices(search, choices, visit);
    }
};

// The last links of the best and the closest line, in a tree that has `links` links.
void pass_line_ends(archive& file, auto& search, node_id links) {
    for (auto& last : search.incumbent.ends) last.from = file.link_to(last.from, links);
}

// ---- Cells ----

// Each value comes after its rank plus one, and a zero ends the list.
template <class Context>
void pass_cells(archive& file, rank_cells<Context>& cells, Context& search) {
    typename Context::value g{};
    if (!file.loading()) {
        cells.for_each([&](std::size_t rank, const auto& best) {
            file.number(rank + 1);
            file(g = best);
        });
    }
    // When saving, this only writes the zero.
    while (const std::uint64_t rank = file.number(0, search.model.ranks())) {
        file(g);
        cells.set(cells.cell_of(static_cast<std::size_t>(rank - 1)), g);
    }
}

// ---- Nodes ----

// `parts` has save(state) and load() for a node's state, and rest(node&, id), which passes its link and its extra part.
void pass_node_after_state(archive& file, auto& node, node_id id, const auto& parts, bool may_be_unchecked = false) {
    file(node.g);
    const std::uint64_t flags =
        file.number(node.dead + 2U * node.closed + 4U * node.unchecked, may_be_unchecked ? 7 : 3);
    node.dead = flags & 1;
    node.closed = flags >> 1 & 1;
    node.unchecked = flags >> 2 & 1;
    parts.rest(node, id);
}

template <class Node>
[[gnu::cold]] void pass_nodes(archive& file, buffer<Node>& nodes, const auto& parts, bool may_be_unchecked = false) {
    const std::size_t count = file.count(nodes.size());
    require_ids(count);
    for (node_id id = 0; id < count; ++id) {
        file.loading() ? void(nodes.push(Node(parts.load(), {}, {}, {}))) : parts.save(nodes[id].state);
        pass_node_after_state(file, nodes[id], id, parts, may_be_unchecked);
    }
}

// The same for a store, which must be empty to be loaded.
template <class Items, class Extra, bool Ranked>
void pass_nodes(archive& file, node_store<Items, Extra, Ranked>& store, const auto& parts,
                bool may_be_unchecked = false) {
    pass_nodes(file, store.nodes, parts, may_be_unchecked && store.merging());
    if (!file.loading()) return;
    store.make_room(0);
    store.relink_all(0, store.size());
}

void pass_link(archive& file, auto& node, node_id parents) {
    const link from = file.link_to(node.from(), parents);
    node.parent = from.parent;
    node.ordinal = from.ordinal & 0xFFFFFFF;
}

// For nodes that hold a model's states, and are linked to each other or not at all.
template <class Model>
struct graph_parts {
    archive* file;
    const Model* model;
    bool linked = true;

    void save(const typename Model::state& s) const { file->save_state(*model, s); }
    [[nodiscard]] typename Model::state load() const { return file->load_state(*model); }

    void rest(auto& node, node_id id) const {
        if (!linked) return;
        pass_link(*file, node, id);
        (*file)(node.extra);
        if constexpr (!Model::valued && !Model::sharded) archive::require(static_cast<node_id>(node.g) <= id);
    }
};

// A graph is its nodes, in a store or a buffer, and the ends of the two lines.
template <class Context>
void pass_graph(archive& file, Context& search, auto& nodes, bool may_be_unchecked = false) {
    pass_nodes(file, nodes, graph_parts<typename Context::model_type>{&file, &search.model}, may_be_unchecked);
    pass_line_ends(file, search, static_cast<node_id>(nodes.size()));
}

}  // namespace ramify::detail
