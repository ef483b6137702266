// How each expanded state was reached, without the states. Branches that have died out are collected, so memory follows
// the live part of the tree and not width times depth. A parent always has a smaller id than its children.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/model/replay.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

// Keeps the elements of a tree that are marked with a one, and their ancestors. Leaves their new ids in the marks.
// parent_of(element) gives a reference to its parent's id.
template <class T, class ParentOf>
void keep_marked(buffer<T>& tree, buffer<node_id>& marks, ParentOf parent_of) {
    for (std::size_t id = tree.size(); id-- > 0;) {
        if (const node_id parent = parent_of(tree[id]); parent != no_node) marks[parent] |= marks[id];
    }
    node_id kept = 0;
    for (std::size_t id = 0; id < tree.size(); ++id) {
        if (marks[id] == 0) continue;
        if (node_id& parent = parent_of(tree[id]); parent != no_node) parent = marks[parent];
        if (kept != id) tree[kept] = std::move(tree[id]);
        marks[id] = kept++;
    }
    tree.truncate(kept);
}

template <class Move, bool InPlace>
class back_pointer_tree {
public:
    using step = detail::step<Move, InPlace>;

    buffer<step> steps;

    explicit back_pointer_tree(memory_budget& memory) : steps(memory), new_ids_(memory) {}

    void clear() {
        steps.clear();
        collect_at_ = least_to_collect;
    }

    [[nodiscard]] node_id size() const { return static_cast<node_id>(steps.size()); }
    [[nodiscard]] const step& operator[](node_id id) const { return steps[id]; }

    void make_room(std::size_t more) {
        require_ids(steps.size() + more);
        steps.make_room(more);
    }

    // each_root(visit) must call visit(node_id&) for every id that is still needed, of which there are about `roots`.
    // They are renumbered.
    template <class EachRoot>
    void collect_garbage(std::size_t roots, EachRoot each_root) {
        if (steps.size() < std::max(collect_at_, 3 * roots)) return;
        const auto each_id = [&](auto visit) { each_root([&](node_id& id) { id == no_node ? void() : visit(id); }); };
        new_ids_.assign_zeros(steps.size());
        each_id([&](node_id& id) { new_ids_[id] = 1; });
        keep_marked(steps, new_ids_, [](step& each) -> node_id& { return each.from.parent; });
        each_id([&](node_id& id) { id = new_ids_[id]; });
        collect_at_ = std::max(least_to_collect, 3 * steps.size());
    }

    [[nodiscard]] std::size_t length(const step& last) const { return length_of(last.from, link_of()); }

    template <class Context>
    void play(Context& search, const step& last, line_visitor<Context>& visit) {
        if constexpr (InPlace) {
            scratch_.clear();
            const step* at = &last;
            for (; at->how; at = &steps[at->from.parent]) scratch_.push_back(*at->how);
            std::reverse(scratch_.begin(), scratch_.end());
            play_moves(search, at->from.ordinal, scratch_, visit);
        } else {
            play_choices(search, choices_of(last.from, link_of(), scratch_), visit);
        }
    }

private:
    static constexpr std::size_t least_to_collect = 1 << 14;

    [[nodiscard]] auto link_of() const {
        return [this](node_id id) { return steps[id].from; };
    }

    buffer<node_id> new_ids_;
    std::size_t collect_at_ = least_to_collect;
    std::vector<std::conditional_t<InPlace, Move, std::uint32_t>> scratch_;
};

}  // namespace ramify::detail
