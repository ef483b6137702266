// Nodes and lines in a checkpoint. The index is not saved, but built again.
#pragma once

#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/storage/node_store.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace ramify::detail {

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
    while (const std::uint64_t next = file.number(0, no_node)) {
        const auto choice = static_cast<std::uint32_t>(next - 1);
        choices.push_back(choice);
    }
    archive::require(!choices.empty() && choices.back() < file.start_count);
    std::reverse(choices.begin(), choices.end());
    return choices;
}

template <class Context>
void play_saved_choices(archive& file, Context& search, auto make_visitor) {
    const std::vector<std::uint32_t> choices = load_choices(file);
    auto visit = make_visitor(choices.size());
    play_choices(search, choices, visit);
}

template <class Items, class Extra, bool Ranked>
struct stored<node_store<Items, Extra, Ranked>> {
    using store = node_store<Items, Extra, Ranked>;
    using node = typename store::node;

    // The nodes are loaded into an empty store. `Own` has:
    //   save(state), load()   for the state
    //   rest(node&, id)       passes the link and the driver's part
    //   lazy                  whether a node may be waiting for its look-up
    template <class Own>
    static void pass(archive& file, store& nodes, Own own) {
        pass(file, nodes, own, nodes.size(), [&](node_id id) -> node& { return nodes[id]; });
    }

    // The same, if those to be saved are elsewhere: node_at(id) is called for each in turn.
    template <class Own, class NodeAt>
    [[gnu::cold]] static void pass(archive& file, store& nodes, Own own, std::size_t count, NodeAt node_at) {
        count = file.count(count);
        for (node_id id = 0; id < count; ++id) {
            if (file.loading()) nodes.make_room(1, uninterrupted);
            node& each = file.loading() ? nodes.nodes_.push(node(own.load(), {}, {}, {})) : node_at(id);
            if (!file.loading()) own.save(each.state);
            pass_marks(file, nodes, each, own.lazy);
            own.rest(each, id);
        }
        if (file.loading()) list(nodes);
    }

    static void pass_link(archive& file, node& each, node_id parents) {
        const link from = file.link_to(each.from(), parents);
        each.parent = from.parent;
        each.ordinal = from.ordinal & 0xFFFFFFF;
    }

    // What the last look-ups have shown, which decides when the next are made.
    static void pass_novelty(archive& file, store& nodes) {
        file(nodes.novelty_);
        archive::require(nodes.novelty_ >= -64 && nodes.novelty_ <= 64);
    }

private:
    static void pass_marks(archive& file, store& nodes, node& each, bool lazy) {
        file(each.g);
        const std::uint64_t flags = file.number(each.dead + 2U * each.closed + 4U * each.unchecked, lazy ? 7 : 3);
        if (!file.loading()) return;
        each.dead = flags & 1;
        each.closed = flags >> 1 & 1;
        if (flags < 4 || !nodes.merging_) return;
        each.unchecked = 1;
        ++nodes.unlisted_;
        nodes.index_.ranks = 0;  // so it was saved under a memory limit that left no room for an array by rank
    }

    static void list(store& nodes) {
        if (!nodes.merging_) return;
        nodes.make_room(0, uninterrupted);
        std::array<std::uint64_t, 16> places{};  // being fetched
        for (std::size_t id = 0; id < nodes.size() + places.size(); ++id) {
            std::uint64_t& place = places[id % places.size()];
            if (const auto due = static_cast<node_id>(id - places.size()); id >= places.size()) {
                if (!nodes[due].dead && !nodes[due].unchecked) nodes.relink(due, place);
            }
            if (id < nodes.size()) place = nodes.place_of(nodes[static_cast<node_id>(id)].state);
        }
    }
};

}  // namespace ramify::detail
