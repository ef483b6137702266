// Collects the dead branches of a beam's back-pointer tree, whose links cross ranks. It is Cheney's copying collection:
// the links that are in use are put in a queue, and for each the parent's rank copies the parent to the end of its own
// queue, and answers with the parent's new id.
//
//     queue   [ roots | copied steps, which become the new tree ]
#pragma once

#include <array>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/mpi/detail/lines.hpp>

namespace ramify::detail::distributed {

// On all ranks. each_root(visit) must call visit(link) for each link from outside the tree, and set its parent to what
// that returns. Nothing changes if it is interrupted. Returns how many rounds it took: one for each level of the tree.
template <class Step>
std::size_t collect_garbage(channel& ranks, send_buffers& out, memory_budget& memory, buffer<Step>& tree,
                            auto each_root) {
    struct answer {
        rank_id asker;
        node_id position;  // in the asker's queue
        node_id new_id;
    };
    buffer<link> queue(memory);
    buffer<node_id> new_ids(memory);  // plus one, or 0 for a step that has not been copied
    buffer<answer> answers(memory);
    new_ids.assign_zeros(tree.size());
    each_root([&](link root) { return queue.push(root).parent; });
    const std::size_t roots = queue.size();

    std::size_t rounds = 0;
    for (node_id next = 0; on_any_rank(ranks, next < queue.size()); ++rounds) {
        allow_interruption();
        for (; next < queue.size() && !out.full(); ++next) {
            if (queue[next].parent != no_node) out.put(rank_of_parent(ranks, queue[next]), next, queue[next].parent);
        }
        out.exchange([&](reader& in, rank_id asker) {
            const auto [position, id] = in.read<std::array<node_id, 2>>();
            if (new_ids[id] == 0) {
                queue.push(tree[id].from);
                new_ids[id] = static_cast<node_id>(queue.size() - roots);
            }
            answers.add(asker, position, new_ids[id] - 1);
        });
        for (const answer& each : answers) out.put(each.asker, each.position, each.new_id);
        answers.clear();
        out.exchange([&](reader& in, rank_id /*sender*/) {
            const auto [position, id] = in.read<std::array<node_id, 2>>();
            queue[position].parent = id;
        });
    }

    const link* renumbered = queue.begin();
    each_root([&](link /*root*/) { return renumbered++->parent; });
    tree.truncate(queue.size() - roots);
    for (Step& each : tree) each.from = *renumbered++;
    return rounds;
}

}  // namespace ramify::detail::distributed
