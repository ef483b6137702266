// The part of the state space that a search has seen, and the way in for one thread.
#pragma once

#include <ramify/detail/replay.hpp>
#include <ramify/detail/storage/intake.hpp>
#include <ramify/detail/storage/node_store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context, class Extra = nothing<>>
class graph : public intake<Context, Extra> {
    using way_in = intake<Context, Extra>;

public:
    typename way_in::store nodes;

    explicit graph(meter& memory) : way_in(memory), nodes(memory) {}

    void start(Context& own) {
        // The last search is a fair guess at this one, as long as a wrong guess costs little.
        nodes.start(own.model, own.rules.duplicates(), own.rules.dominance(),
                    std::min<std::size_t>(nodes.size(), 1500));
        this->attach(own, nodes, true);
        this->begin_batch();
        this->marks = {};
    }

    // Stores the batch. Before each node, prepare() may fail for lack of memory; after each new one,
    // added(id, prospect) must not. False if the budget interrupted it before anything was stored.
    template <class Prepare, class Added>
    bool store_batch(Prepare prepare, Added added) {
        if (!nodes.make_room(this->batch.size(), [&] { return this->search().budget.out_of_time(); })) return false;
        if (!this->unchecked()) nodes.prefetch_rivals(this->batch);
        for (auto& each : this->batch) {
            prepare();
            if (this->unchecked()) {
                nodes.add_unchecked(std::move(each.fresh));
            } else if (!nodes.add(std::move(each.fresh), each.place)) {
                continue;
            }
            added(nodes.size() - 1, each.ahead);
        }
        return true;
    }

    bool store_batch() {
        return store_batch([] {}, [](node_id /*unused*/, const auto& /*unused*/) {});
    }

    [[nodiscard]] std::size_t length(typename Context::mark mark) const {
        return length_of(this->marks[mark], link_of());
    }

    void play(typename Context::mark mark, line_visitor<Context>& visit) {
        play_choices(this->search(), choices_to(this->marks[mark]), visit);
    }

    void play_latest(line_visitor<Context>& visit) {
        if (nodes.size() > 0) play_choices(this->search(), choices_to(nodes[nodes.size() - 1].from()), visit);
    }

    // Until the next call.
    std::span<const std::uint32_t> choices_to(link last) { return choices_of(last, link_of(), choices_); }

private:
    [[nodiscard]] auto link_of() const {
        return [this](node_id id) { return nodes[id].from(); };
    }

    std::vector<std::uint32_t> choices_;
};

}  // namespace ramify::detail
