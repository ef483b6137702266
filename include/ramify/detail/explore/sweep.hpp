// explore for valued edges or dominance, where a state may be reached again, and better. Minimising, it goes in
// Dijkstra's order, so that this is rare, and a layer is the states of one value; maximising, it goes by depth.
#pragma once

#include <ramify/detail/storage/open_list.hpp>
#include <ramify/detail/threads/layered_graph.hpp>
#include <ramify/settings.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

template <class Context>
class sweep {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    static constexpr bool by_value = model::valued && !model::maximising;
    static constexpr double seconds_to_count =
        std::min(3 + sizeof(state) / 8.0, 15.0) * 1e-9;  // each node, in count_layers

public:
    explicit sweep(meter& memory) : graph_(memory), layer_(memory), open_(memory) {}

    void start(Context& search, const explore_settings& settings) {
        if (!Number<value> && settings.radius < unbounded) fail("a radius needs values that are numbers");
        search_ = &search;
        radius_ = settings.radius;
        next_ = queued_ = 0;
        layer_.clear();
        open_.clear(&search.budget);
        graph_.start(search);
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i)
            take(graph_, search.model.start(i), {}, {no_node, i}, 0);
        graph_.store_batch();
    }

    void hire() { graph_.hire(expansion()); }

    bool advance() {
        while (next_ < layer_.size() || begin_layer()) {
            search_->budget.set_aside(id_count() * seconds_to_count, 0);
            if (search_->budget.due() || !graph_.expand_some(next_, layer_.size(), expansion())) return false;
        }
        graph_.dismiss();  // the table may live long
        return true;
    }

    // By the number of moves on each state's best path.
    void count_layers(std::vector<std::size_t>& layers) const {
        for (node_id id = 0; id < id_count(); ++id) {
            prefetch(&graph_.nodes[std::min(id + 32, id_count() - 1)].extra);
            if (!listed(id)) continue;
            const std::size_t depth = graph_.nodes[id].extra;
            if (depth >= layers.size()) layers.resize(depth + 1);
            ++layers[depth];
        }
    }

    // ---- The table ----

    [[nodiscard]] node_id id_count() const { return graph_.nodes.size(); }
    [[nodiscard]] bool listed(node_id id) const { return !graph_.nodes[id].dead; }
    [[nodiscard]] const state& state_of(node_id id) const { return graph_.nodes[id].state; }
    [[nodiscard]] value value_at(node_id id) const { return graph_.nodes[id].g; }

    std::optional<value> value_of(const state& s) {
        const node_id id = find(s);
        return id == no_node ? std::nullopt : std::optional(value_at(id));
    }

    // With dominance: the best node that is, or dominates, this state.
    node_id find(const state& s) {
        graph_.nodes.make_room(0, uninterrupted);
        return graph_.nodes.best_match(s);
    }

    void trace(node_id id, typename Context::line_type& line) {
        replay(*search_, graph_.choices_to(graph_.nodes[id].from()), line);
    }

    void play_latest(line_visitor<Context>& visit) { graph_.play_latest(visit); }
    [[nodiscard]] double seconds_to_free() const { return graph_.nodes.seconds_to_free(); }

private:
    template <class>
    friend struct stored;

    using scout = intake<Context, std::uint32_t>;

    auto expansion() {
        return [this](scout& own, std::size_t index) { expand(own, layer_[index]); };
    }

    bool begin_layer() {
        layer_.clear();
        next_ = 0;
        if constexpr (by_value) {
            open_.spread();
            for (; queued_ < id_count(); ++queued_) {
                open_.make_room();
                open_.push({value_at(queued_), value_at(queued_), queued_});
            }
            const auto top = [&] {
                return open_.top([&](node_id id) { return !listed(id); }, [](node_id /*unused*/) {});
            };
            for (const auto* next = top(); next != nullptr; next = top()) {
                if (!layer_.empty() && model::order::better(value_at(layer_[0]), next->priority)) break;
                graph_.nodes[layer_.push(next->id)].closed = 1;
                open_.pop();
            }
        } else {
            layer_.make_room(id_count() - queued_);
            for (; queued_ < id_count(); ++queued_) {
                if (listed(queued_)) layer_.push(queued_);
            }
        }
        return !layer_.empty();
    }

    void expand(scout& own, node_id id) const {
        const auto& parent = graph_.nodes[id];
        ++own.search().budget.expanded;
        own.search().rules.children(parent.state, parent.g,
                                    [&](state&& child, const value& g, const auto&, auto ordinal) {
                                        take(own, std::move(child), g, {id, ordinal}, parent.extra + 1);
                                    });
    }

    void take(scout& own, state&& s, const value& g, link from, std::uint32_t depth) const {
        if constexpr (Number<value>) {
            if (std::abs(static_cast<double>(g)) > radius_) return;
        }
        own.take(std::move(s), g, from, depth);
    }

    Context* search_ = nullptr;
    layered_graph<Context, std::uint32_t> graph_;  // each node knows its depth
    buffer<node_id> layer_;
    std::size_t next_ = 0;  // in the layer
    node_id queued_ = 0;    // the nodes from this one on have yet to be put in line
    double radius_ = 0;
    open_list<value, model::sense> open_;
};

}  // namespace ramify::detail
