// Where a beam keeps its states: the layer being expanded, the pools that its children go to, and the trail behind.
#pragma once

#include <ramify/detail/beam/cut.hpp>
#include <ramify/detail/beam/pool.hpp>
#include <ramify/detail/beam/stages.hpp>
#include <ramify/detail/beam/trail.hpp>
#include <ramify/detail/chore.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/detail/storage/buffer.hpp>
#include <ramify/detail/storage/node_store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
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
    using best_value = typename model::best_value;
    using items = std::conditional_t<InPlace, keyed_moves<model>, model>;
    using history = node_store<items, nothing<>, false>;

public:
    using item = typename items::state;
    using pool = beam_pool<Context, items>;
    using node = typename pool::node;
    using trail_type = beam_trail<Context, InPlace>;

    trail_type trail;
    beam_size size;
    std::uint32_t depth_limit = no_node;

    struct child {
        node fresh;
        std::uint64_t place = 0;
        [[no_unique_address]] only_if<model::has_stage, std::int64_t> stage;

        child(item&& s, const value& g, link from, const typename pool::details& details, std::int64_t own_stage)
            : fresh(std::move(s), g, from, details), stage(own_stage) {}
    };

    explicit beam_layers(meter& memory) : trail(memory), stages_(memory), cut_(memory), kept_(memory) {}

    void start(Context& search) {
        search_ = &search;
        stages_.clear();
        added_ = 0;
        crowded_ = settling_ = false;
        cut_.abandon();
        current_ = no_node;
        layer_ = {};
        expected_ = 0;
        forget_stage();
        if (!layered()) kept_.make_room(0, uninterrupted);
    }

    // With a depth or stages, the search moves on by itself. Otherwise no key that was ever kept may come back,
    // unless it is reached better.
    [[nodiscard]] bool layered() const { return model::has_stage || depth_limit != no_node; }

    // Whether the context's choice of a line stands. Where the beam can, it picks the closest by its own order.
    [[nodiscard]] bool follows_context(typename Context::mark which) const {
        return which == Context::best || !(layered() || model::has_score);
    }

    [[nodiscard]] std::span<node> layer() const { return layer_; }
    [[nodiscard]] node_id id_of(std::size_t index) const { return first_id_ + static_cast<node_id>(index); }
    [[nodiscard]] std::int64_t stage() const { return stage_; }
    [[nodiscard]] bool exhausted() const { return stages_.empty(); }

    [[nodiscard]] const pool* waiting_pool(std::int64_t stage) const { return stages_.find(stage); }
    [[nodiscard]] std::uint64_t hash(const item& s) const { return merging().hash(s); }

    static std::int64_t stage_of([[maybe_unused]] const child& each) {
        if constexpr (model::has_stage) {
            return each.stage;
        } else {
            return 0;
        }
    }

    [[nodiscard]] std::int64_t next_stage() const { return stages_.first_stage(); }
    [[nodiscard]] std::size_t crowd() const { return crowd_; }

    void start_pool(pool& fresh, Context& search, std::size_t expected) const {
        fresh.start(search, merging(), expected, depth_limit != no_node);
    }

    pool& pool_for(std::int64_t stage) {
        return stages_[stages_.pool_for(stage, [&](pool& fresh) { start_pool(fresh, *search_, expected_); })];
    }

    // The hits go to this context, which may be any thread's.
    bool was_kept(Context& search, const child& each) const {
        if (kept_.size() == 0 || (model::has_stage && stage_of(each) != stage_)) return false;
        const referee<items> judge{&merging(), &search.rules.duplicates(), &search.rules.dominance()};
        return kept_.covers(judge, arrival{each.fresh.state, each.fresh.g}, each.place);
    }

    // Grows the pool that the first child is for, which may take long. False if it was interrupted.
    bool make_room(const buffer<child>& batch) {
        if (batch.empty() || waiting_pool(stage_of(batch[0])) == nullptr) return true;
        return pool_for(stage_of(batch[0])).nodes.make_room(batch.size(), search_->budget.chore_interruption());
    }

    // All but those of one stage, if that is given.
    void store(buffer<child>& batch, std::optional<std::int64_t> but = {}) {
        for (child *first = batch.begin(), *end = first; first != batch.end(); first = end) {
            const std::int64_t stage = stage_of(*first);
            end = std::find_if(first, batch.end(), [&](const child& each) { return stage_of(each) != stage; });
            if (stage != but) store_in(pool_for(stage), {first, end});
        }
    }

    void note_size(const pool& grown) { crowded_ = crowded_ || grown.nodes.size() >= crowd_; }
    void count_added(std::size_t count) { added_ += count; }

    // Cuts the pools that are crowded. False if it was interrupted.
    bool thin_out(best_value& lost, bool spare_first) {
        if (!crowded_) return true;
        crowded_ = cut_.under_way() && !cut(*cutting_, lost, crowd_);
        stages_.each([&](pool& each) {
            if (crowded_ || each.nodes.size() < crowd_ || (spare_first && &each == &stages_.first())) return;
            crowded_ = true;  // stays so if memory runs out
            crowded_ = !cut(each, lost, crowd_);
        });
        return !crowded_;
    }

    // How many candidates have been added since the last call.
    std::size_t take_added() { return std::exchange(added_, 0); }

    // Call after changing `size`.
    void fit_pools() { crowd_ = size.most() + size.most() / 4 * 3 + 16; }

    // Makes the best of the earliest stage the layer. False if the budget interrupted it. each_root(visit) must
    // call visit(node_id&) for the steps of the trail that others hold.
    template <class EachRoot>
    bool next_layer(best_value& lost, EachRoot each_root) {
        pool& next = stages_.first();
        if (!settling_ && !prepare(next, lost, each_root)) return false;
        const auto settle = [&](std::size_t first, std::size_t end) {
            for (const node& each : std::span(next.nodes.begin() + first, end - first)) {
                trail.add(step_to(each));
                if (pool::higher(each.extra.merit, best_->extra.merit)) best_ = &each;
                if (remembers_next()) kept_.add({item(each.state), each.g, {}, {}}, kept_.place_of(each.state));
            }
        };
        settling_ = !chore_.run(settle, search_->budget.chore_interruption());
        if (settling_) return false;

        if (stages_.first_stage() != stage_) forget_stage();
        stage_ = stages_.first_stage();
        ++layers_in_stage_;
        if (current_ != no_node) stages_.release(current_);
        current_ = stages_.take_first();
        layer_ = {next.nodes.begin(), next.nodes.end()};
        first_id_ = trail.size() - next.nodes.size();
        return true;
    }

    // Of a layer that has just begun, and is not empty.
    [[nodiscard]] const node& best_scored() const { return *best_; }

    // The best f among the layer, unless it is done with, and the candidates.
    best_value reach(bool layer_is_open) {
        best_value best;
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
    template <class>
    friend struct stored;

    struct arrival {
        const item& state;
        const value& g;
    };

    [[nodiscard]] const items& merging() const {
        if constexpr (InPlace) {
            static constexpr items by_key;
            return by_key;
        } else {
            return search_->model;
        }
    }

    void forget_stage() {
        layers_in_stage_ = 0;
        kept_.start(merging(), search_->rules.duplicates(), search_->rules.dominance());
    }

    // Whether the keys of the next layer are remembered. A stage that lasts long may be going round a cycle.
    [[nodiscard]] bool remembers_next() const {
        return !layered() ||
               (depth_limit == no_node && stages_.first_stage() == stage_ && layers_in_stage_ >= long_stage);
    }

    void store_in(pool& into, std::span<child> children) {
        into.nodes.make_room(children.size(), uninterrupted);
        const node_id before = into.nodes.size();
        for (child& each : children) {
            if (!was_kept(*search_, each)) into.add(std::move(each.fresh), each.place);
        }
        added_ += into.nodes.size() - before;
        note_size(into);
    }

    bool cut(pool& whole, best_value& lost, std::size_t crowd) {
        cutting_ = &whole;
        return cut_.run({&cutting_, 1}, [&](auto work) { return work(whole); }, size, whole.bar, lost, crowd);
    }

    // Cuts the pool that is to be the layer, and makes room for what is kept of it.
    template <class EachRoot>
    bool prepare(pool& next, best_value& lost, EachRoot each_root) {
        if (!next.trimmed && !cut_.under_way()) expected_ = std::size_t{next.nodes.size()} * 3 / 2;
        if (!next.trimmed && !cut(next, lost, 0)) return false;
        next.trimmed = true;
        if (remembers_next() && !kept_.make_room(next.nodes.size(), [&] { return search_->budget.out_of_time(); }))
            return false;
        trail.collect_garbage(next.nodes.size(), [&](auto visit) {
            each_root(visit);
            stages_.each([&](pool& waiting_pool) {
                for (node& each : waiting_pool.nodes) visit(each.parent);
            });
        });
        trail.make_room(next.nodes.size());
        chore_.begin(next.nodes.size());
        best_ = next.nodes.begin();
        return true;
    }

    Context* search_ = nullptr;
    beam_stages<pool> stages_;

    beam_cut<model, pool> cut_;
    pool* cutting_ = nullptr;
    chore chore_;  // of turning a pool into the layer
    const node* best_ = nullptr;
    history kept_;
    std::span<node> layer_;
    std::uint32_t current_ = no_node;  // the pool that holds the layer
    node_id first_id_ = 0;             // of the layer, in the trail
    std::int64_t stage_ = 0;
    std::size_t expected_ = 0;  // candidates, for sizing a new pool's index
    std::size_t crowd_ = 0;     // so many make a pool crowded
    std::size_t added_ = 0;
    std::size_t layers_in_stage_ = 0;
    bool crowded_ = false;
    bool settling_ = false;
};

}  // namespace ramify::detail
