// The tree of a beam's survivors: for each, only how it was reached. Branches that have died out are collected, so
// memory follows the live part of the tree and not width times depth.
#pragma once

#include <ramify/detail/storage/buffer.hpp>

#include <ramify/detail/maybe.hpp>
#include <ramify/detail/replay.hpp>

#include <algorithm>

#include <cstddef>
#include <cstdint>

#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context, bool InPlace>
class beam_trail {
    using model = typename Context::model_type;

public:
    struct step {
        link from;
        [[no_unique_address]] only_if<InPlace, maybe<typename model::move>> how{};
    };

    explicit beam_trail(meter& memory) : steps_(memory), renumbered_(memory) {}

    void start(Context& search) {
        search_ = &search;
        steps_.clear();

        collect_at_ = least_to_collect;
    }

    [[nodiscard]] node_id size() const { return static_cast<node_id>(steps_.size()); }

    void make_room(std::size_t more) {
        if (steps_.size() + more >= id_table::most_ids) throw out_of_memory{};
        steps_.make_room(more);
    }
    void add(step next) { steps_.push(std::move(next)); }

    // each_root(visit) must call visit(node_id&) for every id that is still needed, of which there are about `roots`;
    // they are renumbered.
    template <class EachRoot>
    void collect_garbage(std::size_t roots, EachRoot each_root) {
        if (steps_.size() < std::max(collect_at_, 3 * roots)) return;
        const auto each_id = [&](auto visit) { each_root([&](node_id& id) { id == no_node ? void() : visit(id); }); };
        renumbered_.assign_zeros(steps_.size());
        each_id([&](node_id& id) { renumbered_[id] = 1; });
        compact();
        each_id([&](node_id& id) { id = renumbered_[id]; });
        collect_at_ = std::max(least_to_collect, 3 * steps_.size());
    }

    [[nodiscard]] const step& operator[](node_id id) const { return steps_[id]; }

    [[nodiscard]] std::size_t length(const step& last) const { return length_of(last.from, link_of()); }

    void play(const step& last, line_visitor<Context>& visit) {
        if constexpr (InPlace) {
            scratch_.clear();
            const step* at = &last;
            for (; at->how; at = &steps_[at->from.parent]) scratch_.push_back(*at->how);
            std::reverse(scratch_.begin(), scratch_.end());
            play_moves(*search_, at->from.ordinal, scratch_, visit);
        } else {
            play_choices(*search_, choices_of(last.from, link_of(), scratch_), visit);
        }
    }

private:
    template <class>
    friend struct stored;

    static constexpr std::size_t least_to_collect = 1 << 14;

    [[nodiscard]] auto link_of() const {
        return [this](node_id id) { return steps_[id].from; };
    }

    // Given the roots as ones in `renumbered_`, keeps them and their ancestors, and leaves the new ids there.
    void compact() {
        for (node_id id = size(); id-- > 0;) {
            const node_id parent = steps_[id].from.parent;
            if (parent != no_node) renumbered_[parent] |= renumbered_[id];
        }
        node_id kept = 0;
        for (node_id id = 0; id < size(); ++id) {
            if (renumbered_[id] == 0) continue;
            step moved = std::move(steps_[id]);
            if (moved.from.parent != no_node) moved.from.parent = renumbered_[moved.from.parent];
            renumbered_[id] = kept;
            steps_[kept++] = std::move(moved);
        }
        steps_.truncate(kept);
    }

    Context* search_ = nullptr;
    buffer<step> steps_;
    buffer<node_id> renumbered_;
    std::size_t collect_at_ = least_to_collect;

    std::vector<std::conditional_t<InPlace, typename model::move, std::uint32_t>> scratch_;
};

}  // namespace ramify::detail
