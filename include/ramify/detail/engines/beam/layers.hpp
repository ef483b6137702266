// Where a beam keeps its states: the layer being expanded, the pools that its children go to, and the tree behind.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/engines/beam/cut.hpp>
#include <ramify/detail/engines/beam/kept_keys.hpp>
#include <ramify/detail/engines/beam/pool.hpp>
#include <ramify/detail/engines/beam/stages.hpp>
#include <ramify/detail/store/back_pointer_tree.hpp>
#include <span>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// After so many layers of one stage, a beam without a depth remembers the keys that it keeps in that stage.
inline constexpr std::size_t long_stage = 16;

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

template <class Context>
class beam_layers {
    using model = typename Context::model_type;
    using value = typename model::value;
    using best_value = typename model::best_value;
    using items = std::conditional_t<model::beam_in_place, keyed_moves<model>, model>;

public:
    using item = typename items::state;
    using pool = beam_pool<Context, items>;
    using node = typename pool::node;
    using step = detail::step<typename model::move, model::beam_in_place>;

    struct child {
        node fresh;
        std::uint64_t code = 0;
        [[no_unique_address]] only_if<model::has_stage, std::int64_t> stage;

        child(item&& s, const value& g, link from, const typename pool::details& details, std::int64_t own_stage)
            : fresh(std::move(s), g, from, details), stage(own_stage) {}
    };

    beam_size size;
    std::uint32_t depth_limit = no_node;
    back_pointer_tree<typename model::move, model::beam_in_place> tree;
    beam_stages<pool> stages;
    kept_keys<items> remembered;  // see layered()
    pool* current = nullptr;      // the pool that holds the layer
    std::span<node> layer;        // whose steps are the last in the tree
    std::int64_t stage = 0;
    std::size_t layers_in_stage = 0;
    std::size_t added = 0;  // candidates, in this round

    explicit beam_layers(memory_budget& memory)
        : tree(memory), stages(memory), remembered(memory), crowded_(memory), cut_(memory) {}

    void start(Context& search) {
        search_ = &search;
        stages.clear();
        crowded_.clear();
        cut_.abandon();
        current = nullptr;
        layer = {};
        added = expected_ = 0;
        settling_ = false;
        fit_pools();
        forget_stage();
    }

    // With a depth or stages, the search moves on by itself. Otherwise no key that was ever kept may come back,
    // unless it is reached better.
    [[nodiscard]] bool layered() const { return model::has_stage || depth_limit != no_node; }

    [[nodiscard]] node_id id_of(std::size_t index) const {
        return tree.size() - static_cast<node_id>(layer.size() - index);
    }
    [[nodiscard]] std::uint64_t hash(const item& s) const { return merging().hash(s); }

    static std::int64_t stage_of([[maybe_unused]] const child& each) {
        if constexpr (model::has_stage) {
            return each.stage;
        } else {
            return 0;
        }
    }

    static step step_to(const node& each) {
        if constexpr (model::beam_in_place) {
            return {each.from(), each.state.how};
        } else {
            return {each.from()};
        }
    }

    // ---- Candidates ----

    // So many candidates make a pool crowded. Call fit_pools() after changing `size`.
    [[nodiscard]] std::size_t crowd() const { return crowd_; }
    void fit_pools() { crowd_ = size.most() + size.most() / 4 * 3 + 16; }

    void start_pool(pool& fresh, Context& search, std::size_t expected) const {
        fresh.start(search, merging(), expected, depth_limit != no_node);
    }

    // If many stages are waiting, a new one is likely to stay small.
    pool& pool_for(std::int64_t wanted) {
        return stages.pool_for(wanted, [&](pool& fresh) {
            const bool many = stages.waiting().size() >= 4;
            if (many) fresh.begin_small();
            start_pool(fresh, *search_, many ? 0 : expected_);
        });
    }

    // The hits are counted in this context, which may be any worker's.
    bool is_remembered(Context& search, const child& each) const {
        if (model::has_stage && stage_of(each) != stage) return false;
        return remembered.covers(search, arrival<items>{each.fresh.state, each.fresh.g}, each.code);
    }

    // Grows the pool that the first child is for, which may take long and can be interrupted.
    void make_room(const buffer<child>& batch) {
        pool* const first = batch.empty() ? nullptr : stages.find(stage_of(batch[0]));
        if (first != nullptr) first->store.make_room(batch.size());
    }

    // All but those of one stage, if that is given.
    void store(buffer<child>& batch, std::optional<std::int64_t> but = {}) {
        const interruptible_scope never(nullptr);
        for (child *first = batch.begin(), *end = first; first != batch.end(); first = end) {
            const std::int64_t own = stage_of(*first);
            end = std::find_if(first, batch.end(), [&](const child& each) { return stage_of(each) != own; });
            if (own != but) store_in(pool_for(own), {first, end});
        }
    }

    // Call when a pool has grown.
    void note_size(pool& grown) {
        if (grown.store.size() >= crowd_ && !grown.crowded) crowded_.push(&grown)->crowded = true;
    }

    // If `spare_first`, the first pool is left alone, since it is about to be cut anyway.
    void cut_crowded(best_value& lost, bool spare_first) {
        for (; !crowded_.empty(); crowded_.pop()) {
            pool& each = *crowded_.back();
            const bool wanted =
                each.store.size() >= crowd_ && &each != current && !(spare_first && &each == &stages.first());
            if (cut_.under_way() || wanted) cut(each, lost, crowd_);
            each.crowded = false;
        }
    }

    // ---- Layers ----

    // Makes the best of the earliest stage the layer. It can be interrupted. each_root(visit) must call
    // visit(node_id&) for the steps of the tree that others hold.
    template <class EachRoot>
    void next_layer(best_value& lost, EachRoot each_root) {
        pool& next = stages.first();
        if (!settling_) prepare(next, lost, each_root);
        settling_ = true;
        loop_.run([&, remembers = remembers_next()](std::size_t first, std::size_t end) {
            for (const node& each : std::span(next.store.begin() + first, end - first)) {
                tree.steps.push(step_to(each));
                if (pool::higher(each.extra.merit, best_->extra.merit)) best_ = &each;
                if (remembers) remembered.recent.add({item(each.state), each.g, {}, {}}, hash(each.state));
            }
        });
        settling_ = false;

        if (stages.first_stage() != stage) forget_stage();
        stage = stages.first_stage();
        ++layers_in_stage;
        take_first_pool();
    }

    void take_first_pool() {
        current = &stages.take_first();
        layer = {current->store.begin(), current->store.end()};
    }

    // Of a layer that has just begun, and is not empty.
    [[nodiscard]] const node& best_scored() const { return *best_; }

    // The best value so far plus bound among the candidates and, unless it is done with, the layer.
    [[nodiscard]] best_value best_open(bool layer_is_open) const {
        best_value best;
        if (layer_is_open) best.add(current->best_admitted);
        for (const auto& waiting : stages.waiting()) best.add(waiting.second->best_admitted);
        return best;
    }

private:
    [[nodiscard]] const items& merging() const {
        if constexpr (model::beam_in_place) {
            static constexpr items by_key;
            return by_key;
        } else {
            return search_->model;
        }
    }

    void forget_stage() {
        layers_in_stage = 0;
        remembered.start(merging(), *search_);
    }

    // Whether the keys of the next layer are remembered. A stage that lasts long may be going round a cycle.
    [[nodiscard]] bool remembers_next() const {
        return !layered() || (depth_limit == no_node && stages.first_stage() == stage && layers_in_stage >= long_stage);
    }

    void store_in(pool& into, std::span<child> children) {
        into.store.make_room(children.size());
        const node_id before = into.store.size();
        for (child& each : children) {
            if (!is_remembered(*search_, each)) into.add(std::move(each.fresh), each.code);
        }
        added += into.store.size() - before;
        note_size(into);
    }

    void cut(pool& whole, best_value& lost, std::size_t crowd) {
        pool* const only = &whole;
        cut_.run({&only, 1}, [&](auto work) { work(whole); }, size, whole.threshold, lost, crowd);
    }

    // Cuts the pool that is to be the layer, and makes room for what is kept of it.
    template <class EachRoot>
    void prepare(pool& next, best_value& lost, EachRoot each_root) {
        if (!next.trimmed && !cut_.under_way()) expected_ = std::size_t{next.store.size()} * 3 / 2;
        if (!next.trimmed) cut(next, lost, 0);
        next.trimmed = true;
        if (remembers_next()) remembered.make_room(next.store.size());
        const auto each_holder = [&](auto visit) {
            each_root(visit);
            for (const auto& waiting : stages.waiting()) {
                for (node& each : waiting.second->store) visit(each.parent);
            }
        };
        if (!model::sharded) tree.collect_garbage(next.store.size() + stages.waiting().size(), each_holder);
        tree.make_room(next.store.size());
        loop_.begin(next.store.size());
        best_ = next.store.begin();
    }

    Context* search_ = nullptr;
    buffer<pool*> crowded_;
    beam_cut<model, pool> cut_;
    resumable_loop loop_;  // of turning a pool into the layer
    const node* best_ = nullptr;
    std::size_t expected_ = 0;  // candidates, for sizing a new pool's index
    std::size_t crowd_ = 0;
    bool settling_ = false;  // that loop is under way
};

}  // namespace ramify::detail
