// What the layer stores of bfs that keep no nodes have in common. A label is a state with its value and its link. Only
// two layers of labels exist at a time: one that has been expanded leaves nothing but its link, in a back-pointer tree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/teardown.hpp>
#include <ramify/detail/store/back_pointer_tree.hpp>
#include <ramify/detail/store/layers/layer_store.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class label_layers {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    struct child {
        typename model::state state;
        value g;
        [[no_unique_address]] only_if<model::has_bound, value> f;
        link from;                // in the layer, `parent` is the label's own id in the tree
        std::uint32_t group = 0;  // among the candidates, the same for equal keys
    };

    buffer<child> layer;
    buffer<child> candidates;  // for the next layer
    back_pointer_tree<typename model::move, false> tree;
    std::size_t next = 0;
    std::size_t end = 0;
    typename model::best_value layer_bound;  // whatever is open descends from this layer

    explicit label_layers(memory_budget& memory) : layer(memory), candidates(memory), tree(memory) {}

    [[nodiscard]] RAMIFY_INLINE layer_parent<model> parent(std::size_t index) const {
        return {layer[index].state, layer[index].g, f_of(layer[index]), layer[index].from.parent};
    }

    [[nodiscard]] typename model::best_value open() const { return layer_bound; }
    [[nodiscard]] node_id link_count() const { return tree.size(); }
    [[nodiscard]] link link_of(node_id id) const { return tree[id].from; }
    [[nodiscard]] double seconds_to_free() const {
        return detail::seconds_to_free(layer) + detail::seconds_to_free(candidates);
    }

protected:
    static constexpr std::size_t least_to_collect = 1 << 14;

    void clear(Context& search) {
        search_ = &search;
        next = end = 0;
        layer_bound = search.bound_at_starts();
        layer.clear();
        candidates.clear();
        tree.clear();
    }

    // Drops the old layer. After this, so many labels can be added to the new one without fail.
    void make_room_for_layer(std::size_t count) {
        layer.clear();
        next = end = 0;
        layer.make_room(count);
        tree.collect_garbage(count, [&](auto visit) {
            for (auto& last : search_->incumbent.ends) visit(last.from.parent);
            for (child& each : candidates) visit(each.from.parent);
        });
        tree.make_room(count);
    }

    void add_to_layer(child& label) {
        if (end++ == 0) layer_bound = {};
        layer_bound.add(f_of(label));
        tree.steps.add(label.from);
        layer.push(std::move(label)).from = {tree.size() - 1, 0};
    }

    Context* search_ = nullptr;

private:
    static const value& f_of(const child& label) {
        if constexpr (model::has_bound) {
            return label.f;
        } else {
            return label.g;
        }
    }
};

}  // namespace ramify::detail
