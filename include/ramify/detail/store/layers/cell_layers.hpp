// The layer store of bfs for small states with a rank() and with values or a bound. A child that improves its rank's
// cell becomes a candidate, and those candidates that are still the best when the layer ends are the next layer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/store/layers/label_layers.hpp>
#include <ramify/detail/store/rank_cells.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class cell_layers : public label_layers<Context> {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    using typename label_layers<Context>::child;
    using label_layers<Context>::candidates;

    rank_cells<Context> cells;

    explicit cell_layers(memory_budget& memory) : label_layers<Context>(memory), cells(memory) {}

    void start(Context& search) {
        this->clear(search);
        cells.start(search);
        thin_out_at_ = this->least_to_collect;
    }

    template <class QuickTest>
    struct inserter {
        QuickTest is_needless;
        std::uint64_t* duplicates;
        buffer<child>* batch;

        RAMIFY_INLINE bool covers(const state& s, const value& g) const {
            std::uint64_t rank = 0;
            const bool needless = is_needless(s, g, rank);
            *duplicates += needless;
            return needless;
        }
        RAMIFY_INLINE void operator()(const state& s, const value& g, link from, const value& f) const {
            batch->add(s, g, f, from);
        }
    };

    template <bool Alone, class Work>
    void with_insert(Context& search, buffer<child>& batch, Work work) {
        work(inserter<decltype(cells.quick_test())>{cells.quick_test(), &search.rules.duplicates().hits, &batch});
    }

    void insert(buffer<child>& batch) {
        if (candidates.size() >= thin_out_at_) thin_out();
        candidates.make_room(batch.size());
        for (const child& each : batch) {
            const node_id cell = cells.cell_of(cells.rank_of(each.state));
            if (cells.covers(cell, each.g)) continue;
            cells.set(cell, each.g);
            candidates.add(each.state, each.g, each.f, each.from, cell);
        }
    }

    bool refill() {
        thin_out();
        this->make_room_for_layer(candidates.size());
        for (child& each : candidates) this->add_to_layer(each);
        candidates.clear();
        return this->end > 0;
    }

    // Drops the candidates that have been replaced. Which those are cannot be predicted, so it does not branch on that.
    void thin_out() {
        std::size_t kept = 0;
        for (const child& each : candidates) {
            const bool replaced = model::order::better(cells[each.group], each.g);
            candidates[kept] = each;
            kept += !replaced;
        }
        candidates.truncate(kept);
        thin_out_at_ = std::max(thin_out_at_, kept + kept / 2);
    }

private:
    std::size_t thin_out_at_ = 0;  // candidates
};

}  // namespace ramify::detail
