// The engine of dijkstra and astar: expand the node of best priority until none beats the best solution.
#pragma once

#include <ramify/detail/inline.hpp>
#include <ramify/detail/objective.hpp>
#include <ramify/detail/storage/graph.hpp>
#include <ramify/detail/storage/open_list.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

namespace ramify::detail {

// The priority is the value so far, plus the weighted estimate if `Guided`.
template <class Context, bool Guided>
class best_first {
    using model = typename Context::model_type;
    using value = typename model::value;
    using prospect = typename model::prospect;
    using queue = open_list<value, model::sense>;

public:
    explicit best_first(meter& memory) : graph_(memory), open_(memory), by_bound_(memory) {}

    void start(Context& search, [[maybe_unused]] const auto& settings) {
        search_ = &search;
        if constexpr (Guided) set_weight(settings.weight);
        priority_is_bound_ = Guided ? !model::has_estimate && weight_ == 1 : !model::has_bound;
        current_ = no_node;
        reach_ = {};
        open_.clear(&search.budget);
        by_bound_.clear(&search.budget);
        graph_.start(search);
        graph_.offer_starts();
        last_children_ = graph_.last_batch();
        store_batch();
        select();
    }

    bool advance() {
        while (current_ != no_node || select()) {
            if (search_->budget.due()) return false;
            priority_is_bound_&& few_duplicates() ? graph_.begin_unchecked_batch(*reach_) : graph_.begin_batch();
            graph_.template offer_children<Guided>(current_);
            last_children_ = graph_.last_batch();
            if (is_new(current_) && !store_batch()) return false;
            graph_.nodes[std::exchange(current_, no_node)].closed = 1;
        }
        return true;
    }

    [[nodiscard]] typename model::best_value open() const { return reach_; }

    [[nodiscard]] std::size_t length(typename Context::mark mark) const { return graph_.length(mark); }
    void play(typename Context::mark mark, line_visitor<Context>& visit) { graph_.play(mark, visit); }
    void play_latest(line_visitor<Context>& visit) { graph_.play_latest(visit); }
    [[nodiscard]] double seconds_to_free() const { return graph_.nodes.seconds_to_free(); }

private:
    template <class>
    friend struct stored;

    // Maximising with neither a bound nor an estimate, a priority says nothing about when to stop.
    static constexpr bool can_stop = model::limited || model::has_estimate;

    void set_weight(double weight) {
        if (!(weight >= 1) || !is_finite(weight)) fail("astar's weight must be a finite number of at least 1");
        if (weight != 1 && !Number<value>) fail("a weight needs values that are numbers");
        weight_ = model::maximising ? 1 / weight : weight;  // either way, it makes the estimate less hopeful
    }

    auto stale() {
        return [this](node_id id) { return graph_.nodes[id].dead || graph_.nodes[id].closed; };
    }

    // Takes the next node to expand out of the queue, and notes the best that any open one could reach.
    bool select() {
        const auto soon = [&](node_id id) { graph_.nodes.prefetch_for_check(id); };
        const auto* next = open_.top(stale(), soon);
        for (; next != nullptr && worth(*next) && outdone(next->id); next = open_.top(stale(), soon)) {
            graph_.nodes[next->id].closed = 1;
        }
        const auto* best = priority_is_bound_ ? next : by_bound_.top(stale());
        reach_ = {};
        if (best != nullptr) reach_.add(best->priority);
        if (next == nullptr || !worth(*next)) return false;
        current_ = next->id;
        current_priority_ = next->priority;
        open_.pop();
        return true;
    }

    [[nodiscard]] bool worth(const typename queue::entry& next) const {
        return !can_stop || search_->may_beat(next.priority);
    }

    // Most stored nodes are never expanded. So where duplicates are rare and children few, it pays to look a node up
    // only when its turn comes; the duplicates that wait meanwhile can only add a fraction to the memory.
    [[nodiscard]] bool few_duplicates() const {
        return !graph_.nodes.direct() && graph_.nodes.mostly_new() && last_children_ <= 4;
    }

    // Looks the node up, if that was put off.
    RAMIFY_INLINE bool is_new(node_id id) {
        if (graph_.nodes.check(id)) return true;
        graph_.nodes[id].dead = 1;
        return false;
    }

    // By a better node with its key, or by a solution that has turned up since it was stored.
    bool outdone(node_id id) {
        const auto& node = graph_.nodes[id];
        // In a large table the look-up waits until the node has been expanded, to give its cache miss time.
        if (!graph_.nodes.large() && !is_new(id)) return true;
        return !priority_is_bound_ && search_->solution && search_->cuts(search_->model.judge(node.state, node.g));
    }

    bool store_batch() {
        return graph_.store_batch([&]() RAMIFY_INLINE { make_room(); },
                                  [&](node_id id, const prospect& ahead) RAMIFY_INLINE { enqueue(id, ahead); });
    }

    RAMIFY_INLINE void make_room() {
        open_.make_room();
        if (!priority_is_bound_) by_bound_.make_room();
    }

    RAMIFY_INLINE void enqueue(node_id id, const prospect& ahead) {
        const auto& node = graph_.nodes[id];
        if (priority_is_bound_) return open_.push({node.g, tied_with_parent(ahead.f), id});
        open_.push({node.g, tied_with_parent(priority_of(node, ahead)), id});
        by_bound_.push({node.g, ahead.f, id});
    }

    // A child that is worse than its parent only by rounding takes the parent's priority, so that the tie goes to the
    // deeper node. A priority that is too good costs no proof.
    [[nodiscard]] RAMIFY_INLINE value tied_with_parent(const value& priority) const {
        if constexpr (Guided && std::floating_point<value>) {
            if (current_ != no_node && model::order::better(current_priority_, priority) &&
                model::order::nearly_as_good(priority, current_priority_)) {
                return current_priority_;
            }
        }
        return priority;
    }

    // For nodes that have been loaded. The queues' order follows from the nodes alone, so it is as it was.
    void queue_again() {
        current_ = no_node;
        open_.clear(&search_->budget);
        by_bound_.clear(&search_->budget);
        for (node_id id = 0; id < graph_.nodes.size(); ++id) {
            if (stale()(id)) continue;
            make_room();
            enqueue(id, search_->model.judge(graph_.nodes[id].state, graph_.nodes[id].g));
        }
    }

    [[nodiscard]] value priority_of(const auto& node, [[maybe_unused]] const prospect& ahead) const {
        if constexpr (Guided) {
            return saturated_sum(node.g, weighted(search_->model.estimate(node.state, ahead)));
        } else {
            return node.g;
        }
    }

    [[nodiscard]] value weighted(const value& estimate) const {
        if constexpr (Number<value>) {
            using limits = std::numeric_limits<value>;
            const double scaled = static_cast<double>(estimate) * weight_;
            if (scaled >= static_cast<double>(limits::max())) return limits::max();
            if (scaled <= static_cast<double>(limits::lowest())) return limits::lowest();
            if (weight_ != 1) return static_cast<value>(scaled);
        }
        return estimate;
    }

    Context* search_ = nullptr;
    graph<Context> graph_;
    node_id current_ = no_node;  // out of the queue, but not yet fully expanded
    value current_priority_{};
    typename model::best_value reach_;
    std::size_t last_children_ = 0;
    double weight_ = 1;
    bool priority_is_bound_ = true;
    queue open_;
    queue by_bound_;  // if the priority proves nothing: the same nodes by value so far plus bound
};

}  // namespace ramify::detail
