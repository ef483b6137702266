#pragma once

#include <ramify/detail/checkpoint/graph.hpp>
#include <ramify/detail/checkpoint/keeper.hpp>
#include <ramify/detail/driver.hpp>
#include <ramify/detail/threads/layered_graph.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

namespace ramify {

namespace detail {

// The nodes, in the order in which they were stored, are the queue.
template <class Context>
class breadth_first {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    explicit breadth_first(meter& memory) : graph_(memory) {}

    void start(Context& search, no_settings /*unused*/) {
        search_ = &search;
        next_ = layer_end_ = looked_at_ = 0;
        this_layer_ = next_layer_ = {};
        graph_.start(search);
        graph_.offer_starts();
        graph_.store_batch();
    }

    void hire() { graph_.hire(expansion()); }

    bool advance() {
        while (next_ < graph_.nodes.size()) {
            if (next_ == layer_end_ && !begin_layer()) return false;
            if (!model::valued && !search_->beats(model::add(graph_.nodes[static_cast<node_id>(next_)].g, {}))) break;
            if (search_->budget.due() || !graph_.expand_some(next_, layer_end_, expansion())) return false;
        }
        this_layer_ = {};
        return true;
    }

    // Whatever is open descends from the layer being expanded.
    [[nodiscard]] typename model::best_value open() const { return this_layer_; }

    [[nodiscard]] std::size_t length(typename Context::mark mark) const { return graph_.length(mark); }
    void play(typename Context::mark mark, line_visitor<Context>& visit) { graph_.play(mark, visit); }
    void play_latest(line_visitor<Context>& visit) { graph_.play_latest(visit); }
    [[nodiscard]] double seconds_to_free() const { return graph_.nodes.seconds_to_free(); }

private:
    template <class>
    friend struct stored;

    auto expansion() {
        return [this](auto& scout, std::size_t index) {
            const auto id = static_cast<node_id>(index);
            if (const auto& node = graph_.nodes[id]; !node.closed && !scout.search().cuts(reach_of(node)))
                scout.offer_children(id);
        };
    }

    // A node that dies from now on is still expanded, so that the number of threads makes no difference.
    // False if the budget interrupted it.
    bool begin_layer() {
        constexpr bool all_alike = !model::valued && !model::has_bound && !model::has_dominance;
        const std::size_t end = all_alike ? next_ + 1 : graph_.nodes.size();
        for (looked_at_ = std::max(looked_at_, next_); looked_at_ < end;) {
            auto& node = graph_.nodes[static_cast<node_id>(looked_at_++)];
            node.closed = node.dead;
            if (!node.dead) next_layer_.add(reach_of(node));
            if (looked_at_ % 16384 == 0 && search_->budget.out_of_time()) return false;
        }
        layer_end_ = graph_.nodes.size();
        this_layer_ = std::exchange(next_layer_, {});
        return true;
    }

    static const value& reach_of(const auto& node) {
        if constexpr (model::has_bound) {
            return node.extra;
        } else {
            return node.g;
        }
    }

    Context* search_ = nullptr;
    layered_graph<Context, only_if<model::has_bound, value>> graph_;
    std::size_t next_ = 0;
    std::size_t layer_end_ = 0;
    std::size_t looked_at_ = 0;  // by begin_layer(), which sums them up in `next_layer_`
    typename model::best_value next_layer_;
    typename model::best_value this_layer_;
};

struct bfs_spec : goal_seeker, checkpointed {
    static constexpr std::string_view name = "bfs";
    using settings = no_settings;
    template <class Context>
    using engine = breadth_first<Context>;
};

}  // namespace detail

// The fewest moves. With valued edges it sweeps every layer under the bound, so it is still optimal.
inline constexpr detail::driver<detail::bfs_spec> bfs;

}  // namespace ramify
