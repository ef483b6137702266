// A state that a search has reached, and how.
//
// A node never changes its state, value or parent: a better arrival is a new node, and the old one is marked dead.
// So every path still plays as it was found.
#pragma once

#include <ramify/detail/containers/id_table.hpp>
#include <ramify/detail/model/optional.hpp>
#include <ramify/detail/model/replay.hpp>

#include <cstdint>
#include <utility>

namespace ramify::detail {

template <class Items>
concept WithResource = Items::has_resource;

// `Items` is a model, or as much of one as merging needs. `Extra` is the driver's part of a node; it may have
// `spares(other extra, tie)`, which keeps this node from replacing the other. For `next` and `more`, see
// pareto_set.hpp.
template <class Items, class Extra>
struct stored_node {
    using item = typename Items::state;
    using value = typename Items::value;

    [[no_unique_address]] item state;
    value g;
    node_id parent;
    std::uint32_t ordinal : 28;
    std::uint32_t dead : 1 = 0;       // a better node has taken its place
    std::uint32_t closed : 1 = 0;     // the driver has dealt with it
    std::uint32_t indexed : 1 = 0;    // the index leads here
    std::uint32_t unchecked : 1 = 0;  // it has yet to be looked up
    [[no_unique_address]] only_if<Items::has_dominance, node_id, 1> next = no_node;
    [[no_unique_address]] only_if<WithResource<Items>, node_id, 2> more = no_node;
    [[no_unique_address]] Extra extra;

    stored_node(item&& s, const value& so_far, link from, Extra own)
        : state(std::move(s)),
          g(so_far),
          parent(from.parent),
          ordinal(from.ordinal & 0xFFFFFFF),
          extra(std::move(own)) {}

    [[nodiscard]] link from() const { return {parent, ordinal}; }
};

}  // namespace ramify::detail
