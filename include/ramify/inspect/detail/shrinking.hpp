// Makes a finding shorter, by looking for the same fault again from places that are nearer to a start.
#pragma once

#include <cstdint>
#include <ramify/inspect/detail/subtree_check.hpp>

namespace ramify::detail {

// The finding's way to its state, with as much of it as can be replaced by a shortest path.
template <class V>
ordinal_path shortened_way(audit_context<V>& context, const erased_finding<V>& found, std::uint64_t max_work) {
    const typename erased_model<V>::scope temporary(context.model);
    ordinal_path way = found.path.prefix(found.depth);
    const auto states = context.replay(way);
    const reference_subgraph<V> near_starts(context, context.last_states(context.starts()), 0, max_work);
    std::size_t shared = way.steps.size();
    while (shared > 0 && near_starts.find(states[shared]) == absent) --shared;
    if (shared == 0) return way;
    ordinal_path shorter = near_starts.path_to(near_starts.find(states[shared]), context.starts());
    shorter.steps.insert(shorter.steps.end(), way.steps.begin() + static_cast<std::ptrdiff_t>(shared), way.steps.end());
    return shorter;
}

// The other wrong prunings stay off, so `trusted` must not have them.
template <class V>
void shrink(audit_context<V>& context, erased_finding<V>& found, pruning_set trusted, std::uint64_t max_work) {
    const auto check_again = [&](const ordinal_paths& roots) {
        findings<V> again(context);
        again.trusted = trusted | found.blamed;
        const subtree_check<V> check(context, again, roots, max_work);
        for (erased_finding<V>& other : again.list) {
            if (other.rule == found.rule && other.path.steps.size() < found.path.steps.size()) found = std::move(other);
        }
    };
    check_again(context.starts());
    if (ordinal_path way = shortened_way(context, found, max_work); way.steps.size() < found.depth)
        check_again({std::move(way)});
}

}  // namespace ramify::detail
