// Lines that cross ranks. A link to a parent on another rank is an ordinary link, so that the ordinary stores can hold
// it: its ordinal is the child's number times the number of ranks, plus the parent's rank. We call that a global link.
// All ranks know the last links of the best and the closest line, and follow them back only when a line is wanted.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <ramify/detail/run/cycle_check.hpp>
#include <ramify/mpi/detail/buffers.hpp>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

using choice_list = std::vector<std::uint32_t>;

// From a link whose parent is on this rank. A node has 28 bits for its ordinal.
inline link to_global(const channel& ranks, link local) {
    if (local.parent == no_node) return local;
    const std::uint64_t ordinal = std::uint64_t{local.ordinal} * ranks.size() + ranks.rank();
    if (ordinal >> 28 != 0) fail("a state has too many children for so many ranks");
    return {local.parent, static_cast<std::uint32_t>(ordinal)};
}

inline rank_id rank_of_parent(const channel& ranks, link global) {
    return static_cast<rank_id>(global.ordinal % ranks.size());
}

// Every rank gives the same `last`, and gets the line's ordinals. link_of(id) knows the nodes of this rank.
choice_list trace(channel& ranks, link last, std::invocable<node_id> auto link_of) {
    choice_list choices;
    while (last.parent != no_node) {
        const rank_id holder = rank_of_parent(ranks, last);
        choice_list stretch;  // as far back as the line stays on that rank
        for (; last.parent != no_node && rank_of_parent(ranks, last) == ranks.rank(); last = link_of(last.parent))
            stretch.push_back(static_cast<std::uint32_t>(last.ordinal / ranks.size()));
        std::tie(stretch, last) = gather(ranks, std::pair(stretch, last))[holder];
        choices.insert(choices.end(), stretch.begin(), stretch.end());
    }
    choices.push_back(last.ordinal);
    std::ranges::reverse(choices);
    return choices;
}

// On all ranks: replaces `merit` and `last` by those of the rank whose merit is the best.
template <Readable Merit>
void adopt_best(channel& ranks, std::optional<Merit>& merit, link& last, std::predicate<Merit, Merit> auto better) {
    const auto all = gather(ranks, std::pair(merit, last));
    merit.reset();
    for (const auto& each : all) {
        if (each.first && (!merit || better(*each.first, *merit))) std::tie(merit, last) = each;
    }
}

// On all ranks, at the start of each layer: now and then, looks for a cycle that improves the value, on the line to
// some rank's newest node.
template <class Context>
void check_for_cycle(channel& ranks, Context& search, std::size_t layer, node_id node_count,
                     std::invocable<node_id> auto link_of) {
    if (!cycle_check<Context>::needed || layer < 16 || !std::has_single_bit(layer)) return;
    for (const link last : gather(ranks, node_count > 0 ? link_of(node_count - 1) : link{})) {
        if (last.parent == no_node) continue;
        cycle_check<Context> check(search);
        return play_choices(search, trace(ranks, last, link_of), check);
    }
}

}  // namespace ramify::detail::distributed
