// explore in a checkpoint.
#pragma once

#include <cstddef>
#include <ramify/detail/checkpoint/checkpointer.hpp>
#include <ramify/detail/checkpoint/nodes.hpp>
#include <ramify/detail/checkpoint/visited_layers.hpp>
#include <ramify/detail/engines/explore/explorer.hpp>

namespace ramify::detail {

template <class Context>
struct engine_format<explorer<Context>> {
    static constexpr bool possible = can_save<typename Context::model_type>;

    static void describe(const explore_settings& settings, digest& sum) {
        sum(settings.keep, settings.radius >= unbounded ? infinity_bits : canonical_bits(settings.radius));
    }

    static bool has_table(const explore_settings& settings) { return settings.keep != keep::counts; }

    static void answer(archive& file, explorer<Context>& explore, const explore_settings& settings) {
        auto& sizes = explore.loaded_layers;
        explore.kept = settings.keep;
        sizes.clear();
        if (!file.loading()) explore.layers.count_layers(sizes);
        sizes.resize(file.count(sizes.size()));
        for (std::size_t& each : sizes) file(each);
    }

    static void work(archive& file, explorer<Context>& explore, Context& search) {
        pass(file, explore.layers, search, explore.kept);
    }

private:
    static void pass(archive& file, visited_layers<Context, true>& layers, Context& search, keep kept) {
        visited_layers_format<Context, true>::pass(file, layers, search, kept);
    }

    static void pass(archive& file, value_layers<Context>& layers, Context& search, keep /*kept*/) {
        auto& nodes = layers.store;
        if (file.loading()) nodes.start(search.model, search);
        pass_graph(file, search, nodes);
        file.up_to(layers.queued, nodes.size());
        layers.layer.fill_to(file.count(layers.layer.size()));
        for (node_id& id : layers.layer) {
            file(id);
            archive::require(id < nodes.size());
        }
        file.up_to(layers.next, layers.layer.size());
        if (!file.loading()) return;
        layers.end = layers.layer.size();
        for (node_id id = 0; id < nodes.size(); ++id) {
            archive::require(file.sharded || nodes[id].extra <= id);  // its depth
            if (id < layers.queued && !nodes[id].dead && !nodes[id].closed) layers.reopen(id);
        }
    }
};

}  // namespace ramify::detail
