// The general layer stores, for states that may be reached again, and better. Both keep a node for each state.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/detail/containers/open_list.hpp>
#include <ramify/detail/store/back_pointer_tree.hpp>
#include <ramify/detail/store/layers/layer_store.hpp>
#include <ramify/detail/store/node_store.hpp>
#include <ramify/settings.hpp>
#include <utility>
#include <vector>

namespace ramify::detail {

// What the two have in common. A parent that dies after its layer has begun is still expanded, so that it makes no
// difference where the batches are cut.
template <class Context, class Extra>
class layered_nodes {
protected:
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;

public:
    using node = typename node_store<model, Extra>::node;

    struct child {
        node fresh;
        std::uint64_t code;

        child(state&& s, const value& g, link from, const Extra& extra, std::uint64_t own_code)
            : fresh(std::move(s), g, from, extra), code(own_code) {}
    };

    node_store<model, Extra> store;
    std::size_t next = 0;
    std::size_t end = 0;

    explicit layered_nodes(memory_budget& memory) : store(memory) {}

    void insert(buffer<child>& batch) {
        store.make_room(batch.size());
        store.prefetch_matches(batch);
        for (child& each : batch) store.add(std::move(each.fresh), each.code);
    }

    [[nodiscard]] node_id link_count() const { return store.size(); }
    [[nodiscard]] link link_of(node_id id) const { return store[id].from(); }
    [[nodiscard]] double seconds_to_free() const { return store.seconds_to_free(); }

protected:
    void clear(Context& search) {
        search_ = &search;
        next = end = 0;
        // The last search is a fair guess at this one, as long as a wrong guess costs little.
        store.start(search.model, search, std::min<std::size_t>(store.size(), 1500));
    }

    template <bool Alone>
    RAMIFY_INLINE void add_to(buffer<child>& batch, state&& s, const value& g, link from, const Extra& extra) const {
        const std::uint64_t code = Alone ? store.fetch_code_of(s) : store.code_of(s);
        batch.add(std::move(s), g, from, extra, code);
    }

    Context* search_ = nullptr;
};

// For bfs. The nodes, in the order in which they were stored, are the queue. Each has its value so far plus bound.
template <class Context, class Model = typename Context::model_type>
class node_layers : public layered_nodes<Context, only_if<Model::has_bound, typename Model::value>> {
    using base = layered_nodes<Context, only_if<Model::has_bound, typename Model::value>>;
    using base::search_;
    using typename base::state;
    using typename base::value;

public:
    using base::store, base::next, base::end;
    using typename base::child;
    using typename base::node;

    typename Model::best_value layer_bound;  // whatever is open descends from this layer

    explicit node_layers(memory_budget& memory) : base(memory), new_ids_(memory) {}

    void start(Context& search) {
        this->clear(search);
        scanned_ = 0;
        collect_at_ = least_to_collect;
        layer_bound = search.bound_at_starts();
        next_bound_ = {};
    }

    [[nodiscard]] RAMIFY_INLINE layer_parent<Model> parent(std::size_t index) const {
        const auto id = static_cast<node_id>(index);
        return {store[id].state, store[id].g, f_of(store[id]), id, store[id].closed != 0};
    }

    template <bool Alone>
    struct inserter {
        const node_layers* layers;
        Context* search;
        buffer<child>* batch;

        RAMIFY_INLINE bool covers(const state& s, const value& g) const {
            const auto& nodes = layers->store;
            return Model::costly_bound && nodes.covers(*search, arrival<Model>{s, g}, nodes.code_of(s));
        }

        RAMIFY_INLINE void operator()(state&& s, const value& g, link from, const value& f) const {
            layers->template add_to<Alone>(*batch, std::move(s), g, from, f);
        }
    };

    template <bool Alone, class Work>
    void with_insert(Context& search, buffer<child>& batch, Work work) const {
        work(inserter<Alone>{this, &search, &batch});
    }

    bool refill() {
        if (!Model::sharded && scanned_ <= next && store.size() >= collect_at_) collect_garbage();
        for (scanned_ = std::max(scanned_, next); scanned_ < store.size();) {
            node& each = store[static_cast<node_id>(scanned_++)];
            each.closed = each.dead;
            if (!each.dead) next_bound_.add(f_of(each));
            if (scanned_ % 16384 == 0) allow_interruption();
        }
        end = store.size();
        layer_bound = std::exchange(next_bound_, {});
        return next < end;
    }

    [[nodiscard]] typename Model::best_value open() const { return layer_bound; }

private:
    static constexpr std::size_t least_to_collect = 1 << 14;
    static constexpr double seconds_to_collect = 200e-9;  // each node, at worst

    static const value& f_of(const node& each) {
        if constexpr (Model::has_bound) {
            return each.extra;
        } else {
            return each.g;
        }
    }

    // If most nodes have been replaced, drops those that no line leads through. It cannot be interrupted.
    [[gnu::noinline]] void collect_garbage() {
        const node_id before = store.size();
        const auto is_dead = [](const node& each) { return each.dead != 0; };
        const double seconds_left = search_->limits.deadline() - search_->limits.last_reading();
        collect_at_ = before + before / 2;
        if (!(Model::valued || Model::has_dominance) || before * seconds_to_collect > seconds_left) return;
        if (std::cmp_less(2 * std::count_if(store.begin(), store.end(), is_dead), before)) return;

        const auto each_root = [&](auto visit) {
            for (auto& last : search_->incumbent.ends) last.from.parent == no_node ? void() : visit(last.from.parent);
        };
        new_ids_.assign_zeros(before);
        for (node_id id = 0; id < before; ++id) new_ids_[id] = !store[id].dead;
        each_root([&](node_id id) { new_ids_[id] = 1; });
        const auto waiting = std::count(new_ids_.begin() + next, new_ids_.end(), 1U);
        keep_marked(store.nodes, new_ids_, [](node& each) -> node_id& { return each.parent; });
        each_root([&](node_id& id) { id = new_ids_[id]; });
        scanned_ = next = end = store.size() - static_cast<std::size_t>(waiting);
        collect_at_ = std::max(least_to_collect, 2 * std::size_t{store.size()});
        store.reindex(before);
    }

    std::size_t scanned_ = 0;  // by refill(), which sums the nodes up in `next_bound_`
    typename Model::best_value next_bound_;
    buffer<node_id> new_ids_;
    std::size_t collect_at_ = least_to_collect;
};

// For explore. Minimising, it goes in Dijkstra's order, so that few states are reached again, and a layer is the states
// of one value. Maximising or sharded, it goes by depth. Each node has its depth.
template <class Context>
class value_layers : public layered_nodes<Context, std::uint32_t> {
    using base = layered_nodes<Context, std::uint32_t>;
    using base::search_;
    using typename base::model;
    using typename base::state;
    using typename base::value;

public:
    using base::store, base::next, base::end;
    using typename base::child;

    buffer<node_id> layer;
    node_id queued = 0;  // the nodes from this one on have yet to be put in line

    explicit value_layers(memory_budget& memory) : base(memory), layer(memory), open_(memory) {}

    void start(Context& search, const explore_settings& settings) {
        if (!Number<value> && settings.radius < unbounded) fail("a radius needs values that are numbers");
        this->clear(search);
        radius_ = settings.radius;
        queued = 0;
        layer.clear();
        open_.clear();
    }

    // ---- As a LayerStore ----

    [[nodiscard]] RAMIFY_INLINE layer_parent<model> parent(std::size_t index) const {
        const node_id id = layer[index];
        return {store[id].state, store[id].g, store[id].g, id};
    }

    template <bool Alone, class Work>
    void with_insert(Context& search, buffer<child>& batch, Work work) const {
        search.limits.set_aside_for_step(id_count() * seconds_to_count);
        work([this, &batch](state&& s, const value& g, link from, const value& /*f*/) RAMIFY_INLINE {
            if constexpr (Number<value>) {
                if (std::abs(static_cast<double>(g)) > radius_) return;
            }
            const std::uint32_t depth = from.parent == no_node ? 0 : store[from.parent].extra + 1;
            this->template add_to<Alone>(batch, std::move(s), g, from, depth);
        });
    }

    // If `end` is not that of the layer, the listing of the next one was interrupted, and goes on.
    bool refill() {
        if (end == layer.size()) {
            layer.clear();
            next = end = 0;
        }
        if constexpr (by_value) {
            open_.finish_spreading();
            for (; queued < id_count(); ++queued) reopen(queued);
            const auto stale = [&](const auto& entry) { return !listed(entry.item); };
            while (const auto* first = open_.top(stale)) {
                if (!layer.empty() && model::order::better(value_at(layer[0]), first->priority)) break;
                store[layer.push(first->item)].closed = 1;
                open_.pop();
            }
        } else {
            for (; queued < id_count(); ++queued) {
                if (listed(queued)) layer.push(queued);
            }
        }
        end = layer.size();
        return end > 0;
    }

    void reopen(node_id id) {
        if (!by_value) return;
        open_.make_room();
        open_.push({value_at(id), value_at(id), id});
    }

    // ---- As the table of explore ----

    [[nodiscard]] node_id id_count() const { return store.size(); }
    [[nodiscard]] bool listed(node_id id) const { return !store[id].dead; }
    [[nodiscard]] const state& state_of(node_id id) const { return store[id].state; }
    [[nodiscard]] value value_at(node_id id) const { return store[id].g; }

    std::optional<value> value_of(const state& s) {
        const node_id id = find(s);
        return id == no_node ? std::nullopt : std::optional(value_at(id));
    }

    // With dominance: the best node that is, or dominates, this state.
    node_id find(const state& s) {
        store.make_room(0);  // which finishes an index whose growth was interrupted
        return store.best_match(s);
    }

    // By the number of moves on each state's best path.
    void count_layers(std::vector<std::size_t>& layers) const {
        for (node_id id = 0; id < id_count(); ++id) {
            prefetch(&store[std::min(id + 32, id_count() - 1)].extra);
            if (!listed(id)) continue;
            const std::size_t depth = store[id].extra;
            if (depth >= layers.size()) layers.resize(depth + 1);
            ++layers[depth];
        }
    }

private:
    static constexpr bool by_value = model::valued && !model::maximising && !model::sharded;
    static constexpr double seconds_to_count = std::min(3 + sizeof(state) / 8.0, 15.0) * 1e-9;  // each node

    double radius_ = 0;
    open_list<value, model::sense, false> open_;
};

}  // namespace ramify::detail
