// Drivers do not store paths or moves. They store which child was taken at each step, and play those choices again.
#pragma once

#include <ramify/detail/objective.hpp>
#include <ramify/detail/storage/id_table.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace ramify::detail {

inline constexpr const char* impure = "successors must emit the same children, in the same order, at every call";

// How a node was reached: as which child of its parent or, without a parent, as which start.
struct link {
    node_id parent = no_node;
    std::uint32_t ordinal = 0;
};

// Replaces `line` by the one that `choices` describe, the start first, and returns its value.
template <class Context>
typename Context::value replay(Context& search, std::span<const std::uint32_t> choices,
                               typename Context::line_type& line) {
    using model = typename Context::model_type;
    using state = typename Context::state;
    const auto counts = search.rules.counts;
    line.path.clear();
    line.moves.clear();
    line.path.reserve(choices.size());
    if (model::has_moves) line.moves.reserve(choices.size() - 1);

    state here = search.model.start(choices.front());
    typename Context::value g{};
    for (const std::uint32_t choice : choices.subspan(1)) {
        std::optional<state> next;
        const auto so_far = g;
        search.rules.children(here, so_far, [&](state&& child, const auto& total, const auto& how, auto ordinal) {
            if (ordinal != choice) return;
            next.emplace(std::move(child));
            g = total;
            if (model::has_moves) line.moves.push_back(how);
        });
        if (!next) fail(impure);
        line.path.push_back(std::move(model::view(here)));
        here = std::move(*next);
    }
    line.path.push_back(std::move(model::view(here)));
    search.rules.counts = counts;
    return g;
}

// The same for the line that ends in `last`; link_of(id) tells how each node was reached. `choices` is scratch.
template <class Context, class LinkOf>
typename Context::value replay(Context& search, link last, LinkOf link_of, std::vector<std::uint32_t>& choices,
                               typename Context::line_type& line) {
    choices.assign(1, last.ordinal);
    while (last.parent != no_node) {
        last = link_of(last.parent);
        choices.push_back(last.ordinal);
    }
    std::reverse(choices.begin(), choices.end());
    return replay(search, choices, line);
}

}  // namespace ramify::detail
