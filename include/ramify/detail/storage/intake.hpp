// Children on their way into a node_store. They are screened as they are made, and wait in a batch while their places
// in the index are fetched. It only reads the store, so each thread can have one.
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/node_store.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ramify::detail {

// `Extra` is the driver's part of a node. offer() makes it from the value so far plus bound.
template <class Context, class Extra>
class intake {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using prospect = typename model::prospect;

public:
    using store = node_store<model, Extra>;
    using node = typename store::node;

    struct waiting {
        node fresh;
        std::uint64_t place;
        prospect ahead;

        waiting(state&& s, const value& g, link from, const Extra& extra, std::uint64_t where, const prospect& hope)
            : fresh(std::move(s), g, from, extra), place(where), ahead{hope.h, hope.f} {}
    };

    buffer<waiting> batch;
    std::array<link, 2> marks;

    explicit intake(meter& memory) : batch(memory) {}

    // If `fetch`, this thread will store the batch, so the places in the index are fetched for it.
    void attach(Context& own, const store& nodes, bool fetch) {
        search_ = &own;
        nodes_ = &nodes;
        fetch_ = fetch;
        defaults_ = own.rules.at_defaults();
    }

    [[nodiscard]] Context& search() const { return *search_; }

    // Call before the first offer of each batch, since a pause may have left one unfinished.
    void begin_batch() {
        batch.clear();
        unchecked_ = false;
    }

    // This batch is stored without being looked up (see node_store::check). Nodes up to `soon` are next in line.
    void begin_unchecked_batch(const value& soon) {
        batch.clear();
        unchecked_ = true;
        soon_ = soon;
    }

    [[nodiscard]] bool unchecked() const { return unchecked_; }
    [[nodiscard]] std::size_t last_batch() const { return batch.size(); }

    // Adds a state to the batch unless the bound cuts it or it is a goal with nothing more to gain.
    RAMIFY_INLINE void offer(state&& s, const value& g, link from) {
        const prospect ahead = search_->model.judge(s, g);
        if (search_->cuts(ahead)) return;
        if (!search_->visit(s, g, ahead, [&](auto mark) { marks[mark] = from; })) return;
        // Of the nodes that are to be checked later, only those that will come up at once are fetched now.
        const bool wanted = !unchecked_ || (nodes_->large() && !model::order::better(soon_, ahead.f));
        const std::uint64_t place = wanted ? nodes_->place_of(s, fetch_) : 0;
        batch.add(std::move(s), g, from, Extra(ahead.f), place, ahead);
    }

    // Adds a state to the batch, whatever its prospects.
    void take(state&& s, const value& g, link from, Extra extra) {
        const std::uint64_t place = nodes_->place_of(s, fetch_);
        batch.add(std::move(s), g, from, extra, place, prospect{});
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

private:
    template <switching Switching, bool AllowNegative>
    void offer_children(node_id id) {
        ++search_->budget.expanded;
        const node& parent = (*nodes_)[id];
        const auto needless = nodes_->quick_test();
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

    Context* search_ = nullptr;
    const store* nodes_ = nullptr;
    bool fetch_ = true;
    bool defaults_ = true;
    bool unchecked_ = false;
    value soon_{};
};

}  // namespace ramify::detail
