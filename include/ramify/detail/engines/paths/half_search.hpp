// One end of a bidirectional search: its nodes, and the order in which they are expanded. It always hashes, because
// such a search sees too little of the space to repay an array of all ranks.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/open_list.hpp>
#include <ramify/detail/store/node_store.hpp>

#include <cstddef>

namespace ramify::detail {

template <class Model>
using half_nodes = node_store<Model, nothing<>, false>;

// For edges that are all worth 1: the nodes, in the order in which they were stored, are the queue.
template <class Model>
struct layered_half {
    half_nodes<Model> nodes;
    typename Model::best_value least;  // no node that is still to be expanded has a smaller value

    explicit layered_half(memory_budget& memory) : nodes(memory) {}

    void clear() { next_ = 0; }
    void make_room() {}
    void enqueue(node_id /*unused*/) {}

    // Updates `least`.
    void look_ahead() {
        least = {};
        if (next_ < nodes.size()) least.add(nodes[next_].g);
    }

    [[nodiscard]] node_id next() const { return next_; }
    [[nodiscard]] std::size_t waiting() const { return nodes.size() - next_; }

    // Whether this node may be expanded in one batch with those before it.
    [[nodiscard]] bool joins(node_id id) const { return id < nodes.size() && nodes[id].g == *least; }

    // The nodes from next() up to `end` have been expanded.
    void close(node_id end) { next_ = end; }

private:
    node_id next_ = 0;
};

// The same in Dijkstra's order.
template <class Model>
struct valued_half {
    half_nodes<Model> nodes;
    typename Model::best_value least;

    explicit valued_half(memory_budget& memory) : nodes(memory), open_(memory) {}

    void clear() {
        open_.clear();
        closed_ = 0;
    }
    void make_room() { open_.make_room(); }
    void enqueue(node_id id) { open_.push({nodes[id].g, nodes[id].g, id}); }

    void look_ahead() {
        const auto* first =
            open_.top([&](const auto& each) { return nodes[each.item].dead || nodes[each.item].closed; });
        least = {};
        if (first == nullptr) return;
        least.add(first->g);
        next_ = first->item;
    }

    [[nodiscard]] node_id next() const { return next_; }
    [[nodiscard]] std::size_t waiting() const { return nodes.size() - closed_; }
    static bool joins(node_id /*unused*/) { return false; }

    void close(node_id /*end*/) {
        nodes[next_].closed = 1;
        ++closed_;
    }

private:
    open_list<typename Model::value, Model::sense, false> open_;
    node_id next_ = 0;
    std::size_t closed_ = 0;
};

}  // namespace ramify::detail
