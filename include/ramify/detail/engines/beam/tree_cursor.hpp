// The one state of an in-place beam, walked along the tree from survivor to survivor. Layers keep the order of their
// parents, so going through one layer crosses each edge of the tree at most twice.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/engines/cursor.hpp>

namespace ramify::detail {

template <class Model>
class tree_cursor {
public:
    explicit tree_cursor(memory_budget& memory) : walked_(memory), way_down_(memory), cursor_(memory) {}

    // Parents have smaller ids than their children, so whichever end has the larger id is not the common ancestor.
    typename Model::state& walk_to(const Model& model, const auto& tree, node_id target) {
        way_down_.clear();
        while (target != (walked_.empty() ? no_node : walked_.back())) {
            if (target != no_node && (walked_.empty() || target > walked_.back())) {
                target = tree[way_down_.push(target)].from.parent;
            } else {
                walked_.pop();
                if (!walked_.empty()) cursor_.back(model);
            }
        }
        walked_.make_room(way_down_.size());
        for (; !way_down_.empty(); way_down_.pop()) {
            const auto& next = tree[way_down_.back()];
            if (next.how) {
                cursor_.forward(model, *next.how);
            } else {
                cursor_.begin_at(model.start(next.from.ordinal));
            }
            walked_.push(way_down_.back());
        }
        return cursor_.here();
    }

    void forget_position() { walked_.clear(); }

    template <class Visit>
    void each_root(Visit visit) {
        for (node_id& id : walked_) visit(id);
    }

private:
    buffer<node_id> walked_;  // from a start to where the state is
    buffer<node_id> way_down_;
    cursor<Model> cursor_;
};

}  // namespace ramify::detail
