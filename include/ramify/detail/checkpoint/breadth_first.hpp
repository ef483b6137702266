// bfs in a checkpoint. Version 1 has a graph of nodes for every model, which the other stores take apart.
#pragma once

#include <ramify/detail/checkpoint/checkpointer.hpp>
#include <ramify/detail/checkpoint/nodes.hpp>
#include <ramify/detail/checkpoint/visited_layers.hpp>
#include <ramify/detail/engines/breadth_first.hpp>

namespace ramify::detail {

template <class Context, class Store>
struct engine_format<breadth_first<Context, Store, true>> : linked_format<Context> {
    using model = typename Context::model_type;

    static void work(archive& file, breadth_first<Context, Store, true>& bfs, Context& search) {
        if (file.loading()) bfs.layers.start(search);
        if constexpr (!std::same_as<Store, node_layers<Context>>) {
            if (file.version == 1) return load_from_nodes(file, bfs.layers, search);
        }
        pass(file, bfs.layers, search);
    }

private:
    static constexpr bool has_labels = std::derived_from<Store, label_layers<Context>>;

    struct layered_graph {
        buffer<typename node_layers<Context>::node> store;
        std::size_t next = 0;
        std::size_t end = 0;
        typename model::best_value layer_bound{};
    };

    static void pass_layered_graph(archive& file, auto& layers, Context& search) {
        pass_graph(file, search, layers.store);
        file.up_to(layers.end, layers.store.size());
        file.up_to(layers.next, layers.end);
        file(layers.layer_bound);
    }

    static void pass(archive& file, node_layers<Context>& layers, Context& search) {
        pass_layered_graph(file, layers, search);
    }

    static void pass(archive& file, visited_layers<Context, false>& layers, Context& search) {
        visited_layers_format<Context, false>::pass(file, layers, search, keep::paths);
        pass_line_ends(file, search, layers.link_count());
    }

    static void pass(archive& file, cell_layers<Context>& layers, Context& search) {
        if (!file.loading()) layers.thin_out();
        pass_label_layers(file, layers, search);
        pass_cells(file, layers.cells, search);  // if loaded first, they would reject the candidates as known
    }

    static void pass(archive& file, front_layers<Context>& layers, Context& search) {
        pass_label_layers(file, layers, search);
        layers.keys_return = file.flag(layers.keys_return);
        if (layers.keys_return)
            return pass_nodes(file, layers.old_labels, graph_parts<model>{&file, &search.model, false});
        file(layers.old_key_count);
        pass_words(file, layers.old_keys, layers.old_key_count);
    }

    static void pass_label_layers(archive& file, Store& layers, Context& search) {
        auto& tree = layers.tree;
        tree.steps.fill_to(file.count(tree.size()));
        for (node_id id = 0; id < tree.size(); ++id) tree.steps[id].from = file.link_to(tree[id].from, id);
        pass_line_ends(file, search, tree.size());

        buffer<typename Store::child> candidates(search.memory);
        pass_labels(file, layers.layer, layers.next, search, tree.size());
        pass_labels(file, file.loading() ? candidates : layers.candidates, 0, search, tree.size());
        file(layers.layer_bound);
        if (!file.loading()) return;
        layers.end = layers.layer.size();
        layers.insert(candidates);
    }

    static void pass_labels(archive& file, auto& labels, std::size_t first, Context& search, node_id links) {
        for (std::size_t i = first, end = first + file.count(labels.size() - first); i < end; ++i) {
            if (file.loading()) {
                labels.add(file.load_state(search.model), typename model::value{}, typename model::value{}, link{});
            } else {
                file.save_state(search.model, labels[i].state);
            }
            file(labels[i].g, labels[i].f);
            labels[i].from = file.link_to(labels[i].from, links);
        }
    }

    static void load_from_nodes(archive& file, Store& layers, Context& search) {
        layered_graph graph{buffer<typename node_layers<Context>::node>(search.memory)};
        pass_layered_graph(file, graph, search);
        buffer<typename Store::child> batch(search.memory);
        for (node_id id = 0; id < graph.store.size(); ++id) {
            batch.clear();
            take_node(layers, graph, id, batch);
            layers.insert(batch);
            if constexpr (!has_labels) archive::require(layers.link_count() == id + 1);
        }
        if constexpr (has_labels) {
            if (graph.layer_bound) layers.layer_bound = graph.layer_bound;
            layers.end = layers.layer.size();
        } else {
            layers.find_end();
            layers.next = graph.next;
        }
    }

    static void take_node(visited_layers<Context, false>& layers, layered_graph& graph, node_id id, auto& batch) {
        auto& node = graph.store[id];
        const std::uint64_t code = layers.visited.code_of(node.state);
        batch.add(std::move(node.state), code, node.from());
        if (id + 1 == graph.end || (id < graph.end && graph.store[id + 1].g != node.g))
            layers.layer_ends.add(std::size_t{id} + 1);
    }

    static void take_node(std::derived_from<label_layers<Context>> auto& layers, layered_graph& graph, node_id id,
                          auto& batch) {
        auto& node = graph.store[id];
        layers.tree.steps.add(node.from());
        if constexpr (requires { layers.cells; }) {
            if (id < graph.end && !node.dead)
                layers.cells.set(layers.cells.cell_of(layers.cells.rank_of(node.state)), node.g);
        }
        if (id >= graph.end && !node.dead) batch.add(std::move(node.state), node.g, node.extra, node.from());
        if (id >= graph.next && id < graph.end && !node.closed)
            layers.layer.add(std::move(node.state), node.g, node.extra, link{id, 0});
    }
};

}  // namespace ramify::detail
