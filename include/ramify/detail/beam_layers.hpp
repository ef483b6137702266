// Where a beam keeps its states: the layer being expanded, the pools that its children go to, and the trail behind.
#pragma once

#include <ramify/detail/beam_pool.hpp>
#include <ramify/detail/beam_stages.hpp>
#include <ramify/detail/beam_trail.hpp>
#include <ramify/detail/buffer.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/key.hpp>
#include <ramify/detail/node_store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// What stands for a state that exists only as a move from its parent.
template <class Model>
struct keyed_moves {
    struct state {
        typename Model::stored_key key;
        maybe<typename Model::move> how;
    };
    using value = typename Model::value;
    using order = typename Model::order;
    static constexpr bool has_dominance = false;

    static std::uint64_t hash(const state& s) { return hash_of(s.key); }
    static bool alike(const state& a, const state& b) { return same_key(a.key, b.key); }
    static bool dominates(const state& /*a*/, const state& /*b*/) { return true; }
};

template <class Context, bool InPlace>
class beam_layers {
    using model = typename Context::model_type;
    using value = typename model::value;
    using items = std::conditional_t<InPlace, keyed_moves<model>, model>;
    using history = node_store<items, nothing<>, false>;

public:
    using item = typename items::state;
    using pool = beam_pool<Context, items>;
    using node = typename pool::node;
    using trail_type = beam_trail<Context, InPlace>;

    trail_type trail;
    beam_size size;
    typename model::best_value lost;  // the best f that the width has cut

    explicit beam_layers(meter& memory)
        : trail(memory), stages_(memory), batch_(memory), scratch_(memory), kept_(memory) {}

    // If `remember`, no key that was ever kept comes back unless it is reached better.
    void start(Context& search, bool remember) {
        search_ = &search;
        remember_ = remember;
        lost = {};
        stages_.clear();
        batch_.clear();
        current_ = no_node;
        layer_ = {};
        expected_ = 0;
        kept_.start(merging(), search.rules.duplicates(), search.rules.dominance());
        if (remember) kept_.make_room(0, uninterrupted);
    }

    [[nodiscard]] std::span<node> layer() const { return layer_; }
    [[nodiscard]] node_id id_of(std::size_t index) const { return first_id_ + static_cast<node_id>(index); }
    [[nodiscard]] std::int64_t stage() const { return stage_; }
    [[nodiscard]] bool exhausted() const { return stages_.empty(); }

    void begin_batch() { batch_.clear(); }
    [[nodiscard]] bool batch_full() const { return batch_.size() * (1 + sizeof(node) / 256) >= batch_size; }

    // make() gives the item; it is not called for a candidate that falls short of the threshold.
    template <class Make>
    RAMIFY_INLINE void offer(Make make, const value& g, link from, std::int64_t stage, std::uint32_t niche,
                             const typename pool::details& details) {
        const std::uint32_t index =
            stages_.pool_for(stage, [&](pool& fresh) { fresh.start(*search_, merging(), expected_); });
        pool& into = stages_[index];
        if (into.rejects(details.merit, g, niche)) return lost.add(details.f);
        waiting& added = batch_.add(make(), g, from, details, index);
        added.place = into.nodes.place_of(added.fresh.state);
    }

    void store_batch() {
        const std::size_t crowded = 2 * size.most() + 16;
        for (waiting& each : batch_) {
            if (remember_ && was_kept(each)) continue;
            pool& into = stages_[each.pool_index];
            into.nodes.make_room(1, uninterrupted);
            into.reach.add(each.fresh.extra.f);
            into.nodes.add(std::move(each.fresh), each.place);
            if (into.nodes.size() >= crowded) thin_out(into, crowded);
        }
    }

    // Makes the best of the earliest stage the layer. False if the budget interrupted it.
    bool next_layer() {
        pool& next = stages_.first();
        const std::size_t candidates = next.nodes.size();
        next.cut(size, scratch_, lost);
        if (remember_ && !kept_.make_room(next.nodes.size(), [&] { return search_->budget.out_of_time(); }))
            return false;
        trail.collect_garbage([&](auto visit) {
            stages_.each([&](pool& waiting_pool) {
                for (node& each : waiting_pool.nodes) visit(each.parent);
            });
        });
        trail.make_room(next.nodes.size());

        expected_ = candidates + candidates / 2;
        stage_ = stages_.first_stage();
        if (current_ != no_node) stages_.release(current_);
        current_ = stages_.take_first();
        layer_ = {next.nodes.begin(), next.nodes.end()};
        first_id_ = trail.size();
        for (const node& each : layer_) trail.add(step_to(each));
        if (remember_) remember_layer();
        return true;
    }

    // The best f among the layer, unless it is done with, and the candidates.
    typename model::best_value reach(bool layer_is_open) {
        typename model::best_value best;
        if (layer_is_open) best.add(stages_[current_].reach);
        stages_.each([&](const pool& each) { best.add(each.reach); });
        return best;
    }

    static typename trail_type::step step_to(const node& each) {
        if constexpr (InPlace) {
            return {each.from(), each.state.how};
        } else {
            return {each.from()};
        }
    }

private:
    struct waiting {
        node fresh;
        std::uint64_t place = 0;
        std::uint32_t pool_index;

        waiting(item&& s, const value& g, link from, const typename pool::details& details, std::uint32_t index)
            : fresh(std::move(s), g, from, details), pool_index(index) {}
    };

    [[nodiscard]] const items& merging() const {
        if constexpr (InPlace) {
            static constexpr items by_key;
            return by_key;
        } else {
            return search_->model;
        }
    }

    [[gnu::noinline]] void thin_out(pool& full, std::size_t crowded) {
        full.cut(size, scratch_, lost);
        full.nodes.reindex(crowded);
    }

    [[gnu::noinline]] bool was_kept(const waiting& each) {
        return kept_.covers(each.fresh.state, each.fresh.g, each.place);
    }

    void remember_layer() {
        for (const node& each : layer_) kept_.add({item(each.state), each.g, {}, {}}, kept_.place_of(each.state));
    }

    Context* search_ = nullptr;
    beam_stages<pool> stages_;
    buffer<waiting> batch_;
    buffer<typename pool::standing> scratch_;
    history kept_;
    std::span<node> layer_;
    std::uint32_t current_ = no_node;  // the pool that holds the layer
    node_id first_id_ = 0;             // of the layer, in the trail
    std::int64_t stage_ = 0;
    std::size_t expected_ = 0;  // candidates, for sizing a new pool's index
    bool remember_ = false;
};

}  // namespace ramify::detail
