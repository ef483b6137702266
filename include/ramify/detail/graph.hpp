// The part of the state space that a search has seen. Children are screened as they are made, wait in a batch while
// their places in the index are fetched, and are then stored together.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/expander.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/node_store.hpp>
#include <ramify/detail/replay.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context, class Extra = nothing<>>
class graph {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using prospect = typename model::prospect;
    using store = node_store<model, Extra>;

public:
    using node = typename store::node;

    store nodes;

    explicit graph(meter& memory) : nodes(memory), batch_(memory) {}

    void start(Context& search) {
        search_ = &search;
        defaults_ = search.rules.at_defaults();
        // The last search is a fair guess at this one, as long as a wrong guess costs little.
        nodes.start(search.model, search.rules.duplicates(), search.rules.dominance(),
                    std::min<std::size_t>(nodes.size(), 1500));
        begin_batch();
        marks_ = {};
    }

    // Call before the first offer of each batch, since a pause may have left one unfinished.
    void begin_batch() {
        batch_.clear();
        unchecked_ = false;
    }

    // This batch is stored without being looked up (see node_store::check). Nodes up to `soon` are next in line.
    void begin_unchecked_batch(const value& soon) {
        batch_.clear();
        unchecked_ = true;
        soon_ = soon;
    }

    [[nodiscard]] std::size_t last_batch() const { return batch_.size(); }
    [[nodiscard]] bool batch_full() const { return batch_.size() >= batch_size; }

    // Adds a state to the batch unless the bound cuts it or it is a goal with nothing more to gain.
    RAMIFY_INLINE void offer(state&& s, const value& g, link from) {
        const prospect ahead = search_->model.judge(s, g);
        if (search_->cuts(ahead)) return;
        if (!search_->visit(s, g, ahead, [&](auto mark) { marks_[mark] = from; })) return;
        // Of the nodes that are to be checked later, only those that will come up at once are fetched now.
        const bool wanted = !unchecked_ || (nodes.large() && !model::order::better(soon_, ahead.f));
        const std::uint64_t place = wanted ? nodes.place_of(s) : 0;
        batch_.add(std::move(s), g, from, Extra{}, place, ahead);
    }

    // Adds a state to the batch, whatever its prospects.
    void take(state&& s, const value& g, link from, Extra extra) {
        const std::uint64_t place = nodes.place_of(s);
        batch_.add(std::move(s), g, from, extra, place, prospect{});
    }

    void offer_starts() {
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i)
            offer(search_->model.start(i), {}, {no_node, i});
    }

    template <bool AllowNegative = true>
    void offer_children(node_id id) {
        defaults_ ? offer_children<switching::defaults, AllowNegative>(id)
                  : offer_children<other_switches<model>, AllowNegative>(id);
    }

    template <switching Switching, bool AllowNegative>
    void offer_children(node_id id) {
        ++search_->budget.expanded;
        const node& parent = nodes[id];
        const auto needless = nodes.quick_test();
        std::uint64_t duplicates = 0;
        search_->rules.template children<Switching>(
            parent.state, parent.g, [&](state&& child, const value& g, const auto&, auto ordinal) RAMIFY_INLINE {
                if (!AllowNegative && g < parent.g)
                    fail("an edge is negative, which dijkstra cannot allow for: use astar");
                if (needless(child, g)) {
                    ++duplicates;
                } else {
                    offer(std::move(child), g, {id, ordinal});
                }
            });
        search_->rules.duplicates().hits += duplicates;
    }

    // Stores the batch. Before each node, prepare() may fail for lack of memory; after each new one,
    // added(id, prospect) must not. False if the budget interrupted it before anything was stored.
    template <class Prepare, class Added>
    bool store_batch(Prepare prepare, Added added) {
        if (!nodes.make_room(batch_.size(), [&] { return search_->budget.out_of_time(); })) return false;
        if (!unchecked_) nodes.prefetch_rivals(batch_);
        for (waiting& each : batch_) {
            prepare();
            if (unchecked_) {
                nodes.add_unchecked(std::move(each.fresh));
            } else if (!nodes.add(std::move(each.fresh), each.place)) {
                continue;
            }
            added(nodes.size() - 1, each.ahead);
        }
        return true;
    }

    value trace(typename Context::mark mark, typename Context::line_type& line) { return trace(marks_[mark], line); }

    value trace(link last, typename Context::line_type& line) {
        return replay(*search_, last, [&](node_id id) { return nodes[id].from(); }, choices_, line);
    }

private:
    struct waiting {
        node fresh;
        std::uint64_t place;
        prospect ahead;

        waiting(state&& s, const value& g, link from, const Extra& extra, std::uint64_t where, const prospect& hope)
            : fresh(std::move(s), g, from, extra), place(where), ahead{hope.h, hope.f} {}
    };

    Context* search_ = nullptr;
    buffer<waiting> batch_;
    bool defaults_ = true;
    bool unchecked_ = false;
    value soon_{};
    std::array<link, 2> marks_;
    std::vector<std::uint32_t> choices_;
};

}  // namespace ramify::detail
