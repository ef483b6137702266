// dijkstra and astar in a checkpoint. The order of the open list follows from its entries, so it is made again as it
// was.
#pragma once

#include <algorithm>
#include <ramify/detail/checkpoint/checkpointer.hpp>
#include <ramify/detail/checkpoint/nodes.hpp>
#include <ramify/detail/engines/best_first.hpp>

namespace ramify::detail {

template <class Context, bool Guided>
struct engine_format<best_first<Context, Guided>> : linked_format<Context> {
    using model = typename Context::model_type;
    using value = typename model::value;
    using engine = best_first<Context, Guided>;

    static void describe([[maybe_unused]] const auto& settings, [[maybe_unused]] digest& sum) {
        if constexpr (Guided) sum(settings.weight);
    }

    static void work(archive& file, engine& best, Context& search) {
        if (file.loading()) best.clear();
        pass(file, best, best.store, search);
        file(best.dual_bound);
    }

private:
    static void pass(archive& file, engine& best, hashed_nodes<Context>& nodes, Context& search) {
        pass_graph(file, search, nodes.store, true);
        file(nodes.novelty, nodes.last_children);
        archive::require(nodes.novelty >= -64 && nodes.novelty <= 64);
        for (node_id id = 0; file.loading() && id < nodes.store.size(); ++id) {
            if (!nodes.store[id].dead && !nodes.store[id].closed) best.reopen(id, nodes.store[id].g);
        }
    }

    static void pass(archive& file, engine& best, ranked_states<Context>& store, Context& search) {
        if (file.version == 1) return load_from_nodes(file, best, store, search);
        for (node_id id = 0, count = static_cast<node_id>(file.count(store.links.size())); id < count; ++id) {
            const link from = file.link_to(file.loading() ? link{} : store.links[id], id);
            if (file.loading()) store.links.add(from);
        }
        pass_line_ends(file, search, store.links.size());
        pass_cells(file, store.cells, search);
        file.loading() ? load(file, best, store, search) : save(file, best, store, search);
    }

    // Each open state comes after a one, and a zero ends the list.
    static void save(archive& file, engine& best, ranked_states<Context>& store, Context& search) {
        const auto save_open = [&](typename engine::entry open) {
            file.flag(true);
            file.save_state(search.model, open.item.state);
            file(open.g);
            file.link_to(open.item.from, store.links.size());
        };
        if (best.unfinished) save_open(*best.unfinished);
        best.open_states.for_each([&](const auto& open) { store.stale(open) ? void() : save_open(open); });
        file.flag(false);
    }

    static void load(archive& file, engine& best, ranked_states<Context>& store, Context& search) {
        value g{};
        buffer<typename engine::entry> open(search.memory);
        while (file.flag(false)) {
            auto s = file.load_state(search.model);
            file(g);
            open.add(g, decltype(engine::entry::priority){}, enter(store, s, g, file.link_to({}, store.links.size())));
        }
        std::sort(open.begin(), open.end(), [](const auto& a, const auto& b) { return a.item < b.item; });
        for (const auto& each : open) best.reopen(each.item, each.g);
    }

    // Version 1 has a node for each state.
    static void load_from_nodes(archive& file, engine& best, ranked_states<Context>& store, Context& search) {
        buffer<stored_node<model, nothing<>>> nodes(search.memory);
        pass_graph(file, search, nodes, true);
        file.number(0);  // skips `novelty`
        file.number(0);  // and `last_children`, which only hashed_nodes has
        for (const auto& each : nodes) {
            store.links.add(each.from());
            if (each.dead) continue;
            const auto item = enter(store, each.state, each.g, each.from());
            if (!each.closed) best.reopen(item, each.g);
        }
    }

    static auto enter(ranked_states<Context>& store, typename model::state s, const value& g, link from) {
        typename child_list<Context>::child arrived(std::move(s), g, 0);
        store.prepare(std::span(&arrived, 1));
        if (!store.covers(arrived)) store.cells.set(static_cast<node_id>(arrived.code), g);
        return typename ranked_states<Context>::item{arrived.state, static_cast<node_id>(arrived.code), from};
    }
};

}  // namespace ramify::detail
