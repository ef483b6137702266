// explore for valued edges or dominance, where a state may be reached again, and better. Minimising, it goes in
// Dijkstra's order, so that this is rare; maximising, it goes layer by layer.
#pragma once

#include <ramify/detail/explore_settings.hpp>
#include <ramify/detail/graph.hpp>
#include <ramify/detail/open_list.hpp>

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

public:
    explicit sweep(meter& memory) : graph_(memory), open_(memory) {}

    void start(Context& search, const explore_settings& settings) {
        if (!Number<value> && !std::isinf(settings.radius)) fail("a radius needs values that are numbers");
        search_ = &search;
        radius_ = settings.radius;
        next_ = 0;
        current_ = no_node;
        open_.clear();
        graph_.start(search);
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) take(search.model.start(i), {}, {no_node, i}, 0);
        store_batch();
    }

    bool advance() {
        while (current_ != no_node || select()) {
            if (search_->budget.due()) return false;
            expand(current_);
            if (!store_batch()) return false;
            current_ = no_node;
        }
        return true;
    }

    // By the number of moves on each state's best path.
    void count_layers(std::vector<std::size_t>& layers) const {
        for (node_id id = 0; id < id_count(); ++id) {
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
        node_id id = graph_.nodes.find(s, graph_.nodes.place_of(s));
        if constexpr (model::has_dominance) {
            for (node_id rival = std::exchange(id, no_node); rival != no_node; rival = graph_.nodes[rival].next) {
                const bool better = id == no_node || model::order::better(value_at(rival), value_at(id));
                if (better && search_->model.dominates(state_of(rival), s)) id = rival;
            }
        }
        return id;
    }

    void trace(node_id id, typename Context::line_type& line) { graph_.trace(graph_.nodes[id].from(), line); }

private:
    bool select() {
        if constexpr (by_value) {
            const auto* next = open_.top([&](node_id id) { return !listed(id); }, [](node_id /*unused*/) {});
            if (next == nullptr) return false;
            current_ = next->id;
            open_.pop();
        } else {
            while (next_ < id_count() && !listed(next_)) ++next_;
            if (next_ == id_count()) return false;
            current_ = next_++;
        }
        return true;
    }

    void expand(node_id id) {
        const auto& parent = graph_.nodes[id];
        ++search_->budget.expanded;
        graph_.begin_batch();
        search_->rules.children(parent.state, parent.g, [&](state&& child, const value& g, const auto&, auto ordinal) {
            take(std::move(child), g, {id, ordinal}, parent.extra + 1);
        });
    }

    void take(state&& s, const value& g, link from, std::uint32_t depth) {
        if constexpr (Number<value>) {
            if (std::abs(static_cast<double>(g)) > radius_) return;
        }
        graph_.take(std::move(s), g, from, depth);
    }

    bool store_batch() {
        const auto prepare = [&] { by_value ? open_.make_room() : void(); };
        return graph_.store_batch(prepare, [&](node_id id, const auto& /*prospect*/) {
            if (by_value) open_.push({value_at(id), value_at(id), id});
        });
    }

    Context* search_ = nullptr;
    graph<Context, std::uint32_t> graph_;  // each node knows its depth
    node_id next_ = 0;
    node_id current_ = no_node;
    double radius_ = 0;
    open_list<value, model::sense> open_;
};

}  // namespace ramify::detail
