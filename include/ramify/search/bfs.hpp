#pragma once

#include <ramify/detail/driver.hpp>
#include <ramify/detail/graph.hpp>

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
        next_ = layer_end_ = 0;
        this_layer_ = next_layer_ = {};
        graph_.start(search);
        graph_.offer_starts();
        store_batch();
    }

    bool advance() {
        while (next_ < layer_end_ || begin_layer()) {
            if (!model::valued && !search_->beats(model::add(graph_.nodes[next_].g, {}))) break;
            if (search_->budget.due() || !expand_batch()) return false;
        }
        this_layer_ = {};
        return true;
    }

    // Whatever is open descends from the layer being expanded.
    [[nodiscard]] typename model::best_value open() const { return this_layer_; }

    value trace(typename Context::mark mark, typename Context::line_type& line) { return graph_.trace(mark, line); }

private:
    bool begin_layer() {
        layer_end_ = graph_.nodes.size();
        this_layer_ = std::exchange(next_layer_, {});
        return next_ < layer_end_;
    }

    bool expand_batch() {
        node_id id = next_;
        graph_.begin_batch();
        do {
            if (const auto& node = graph_.nodes[id]; !node.dead && !search_->cuts(reach_of(node)))
                graph_.offer_children(id);
        } while (++id < layer_end_ && !graph_.batch_full() && !search_->budget.due());
        if (!store_batch()) return false;
        next_ = id;
        return true;
    }

    bool store_batch() {
        return graph_.store_batch([] {},
                                  [&](node_id id, const auto& ahead) {
                                      graph_.nodes[id].extra = ahead.f;
                                      next_layer_.add(ahead.f);
                                  });
    }

    static const value& reach_of(const auto& node) {
        if constexpr (model::has_bound) {
            return node.extra;
        } else {
            return node.g;
        }
    }

    Context* search_ = nullptr;
    graph<Context, only_if<model::has_bound, value>> graph_;
    node_id next_ = 0;
    node_id layer_end_ = 0;
    typename model::best_value this_layer_;
    typename model::best_value next_layer_;
};

struct bfs_spec : goal_seeker {
    static constexpr std::string_view name = "bfs";
    using settings = no_settings;
    template <class Context>
    using engine = breadth_first<Context>;
};

}  // namespace detail

// The fewest moves. With valued edges it sweeps every layer under the bound, so it is still optimal.
inline constexpr detail::driver<detail::bfs_spec> bfs;

}  // namespace ramify
