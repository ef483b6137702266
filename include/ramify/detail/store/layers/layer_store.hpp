// What a breadth-first engine asks of the place where it keeps its states.
#pragma once

#include <concepts>
#include <cstddef>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/model/replay.hpp>

namespace ramify::detail {

// A state whose turn it is to be expanded.
template <class Model>
struct layer_parent {
    typename Model::parent_state state;
    typename Model::value g;
    typename Model::value f;  // g plus its bound
    node_id id;               // what its children are linked to
    bool replaced = false;    // by a better state, before its layer began
};

// A store does not say whether a child is new, so it may put that off until the layer ends. Beside these, it has
//
//   start(context, settings)
//   with_insert<Alone>(context, batch, work)
//
// The second calls work(insert), where insert(state&&, value so far, link, value so far plus bound) takes a child. That
// goes into the batch as a rule. Only if `Alone`, when nobody else is reading the store, may it go straight in.
// If there is an insert.covers(state, value so far), it says that a child is needless before anything else is asked.
template <class S, class Model>
concept LayerStore = requires(S store, buffer<typename S::child>& batch, std::size_t index, node_id id) {
    // The parents that are waiting are numbered from `next` up to `end`.
    { store.next } -> std::same_as<std::size_t&>;
    { store.end } -> std::same_as<std::size_t&>;
    { store.parent(index) } -> std::same_as<layer_parent<Model>>;
    // Gets more parents when those are done, usually the next layer. False if there are none. It can be interrupted.
    { store.refill() } -> std::same_as<bool>;
    // Takes a batch. If that is interrupted, the same children may be given again.
    store.insert(batch);
    { store.link_count() } -> std::same_as<node_id>;
    { store.link_of(id) } -> std::same_as<link>;
    { store.seconds_to_free() } -> std::same_as<double>;
};

}  // namespace ramify::detail
