// The engine of dijkstra and astar: expand the open state of best priority until none can beat the incumbent.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <ramify/detail/containers/open_list.hpp>
#include <ramify/detail/engines/linked_lines.hpp>
#include <ramify/detail/run/child_list.hpp>
#include <ramify/detail/store/best_first/hashed_nodes.hpp>
#include <ramify/detail/store/best_first/ranked_states.hpp>
#include <ramify/settings.hpp>
#include <vector>

namespace ramify::detail {

template <class Context, class Model = typename Context::model_type>
using best_first_store = std::conditional_t<FitsCells<Model>, ranked_states<Context>, hashed_nodes<Context>>;

// The priority is the value so far, plus the weighted estimate if `Guided`.
template <class Context, bool Guided>
class best_first : public linked_lines<Context, best_first_store<Context>> {
    using lines = linked_lines<Context, best_first_store<Context>>;
    using lines::search_;
    using model = typename Context::model_type;
    using value = typename model::value;
    using evaluation = typename model::evaluation;
    using child = typename child_list<Context>::child;
    using item = typename best_first_store<Context>::item;
    using priority_type = std::conditional_t<Guided, typename model::guide, value>;
    template <class Priority>
    using queue_by = open_list<value, model::sense, Guided || model::has_bound, item, Priority>;
    using queue = queue_by<priority_type>;

public:
    using entry = typename queue::entry;

    best_first_store<Context> store;
    queue open_states;
    std::optional<entry> unfinished;        // out of the open list, since its expansion was interrupted
    typename model::best_value dual_bound;  // the best value so far plus bound among the open states

    explicit best_first(memory_budget& memory)
        : lines(&store), store(memory), open_states(memory), by_bound_(memory), children_(memory) {}

    // Returns true when it has finished, and false when the limits are due.
    RAMIFY_INLINE bool expand_best_states() {
        Context& search = *search_;
        while (const entry* best = find_best()) {
            if (search.limits.due()) return false;
            const entry parent = pop(*best);
            try {
                const std::span<child> children =
                    children_.gather(search, store.state_of(parent.item), parent.g, &store);
                const node_id id = store.prepare(parent.item, children);
                for (child& next : id == no_node ? std::span<child>() : children) {
                    if (!Guided && model::has_bound && next.g < parent.g) fail(negative_edge);
                    if (store.covers(next)) continue;
                    const link from{id, next.ordinal};
                    const evaluation eval = search.model.evaluate(next.state, next.g);
                    if (search.incumbent.prunes(eval)) continue;
                    if (search.incumbent.test_goal(next.state, next.g, eval, {from})) insert(next, from, eval);
                }
                store.close(parent);
            } catch (const interruption&) {
                unfinished = parent;
                throw;
            }
        }
        return true;
    }

    // Where states are light, a call of the model's bound would cost as much as the work in it.
    bool advance() {
        return flattened_if<model::light_state>([this] { return expand_best_states(); });
    }

    void start(Context& search, [[maybe_unused]] const auto& settings) {
        search_ = &search;
        if constexpr (Guided) set_weight(settings.weight);
        clear();
        search.each_open_start([&](typename model::state&& s, link from, const evaluation& eval) {
            child first(std::move(s), {}, 0);
            store.prepare(std::span(&first, 1));
            if (!store.covers(first)) insert(first, from, eval);
        });
        find_best();
    }

    // Forgets all states.
    void clear() {
        unfinished.reset();
        parent_priority_ = {};
        open_states.clear();
        if constexpr (may_have_two_queues) by_bound_.clear();
        store.start(*search_, two_queues());
    }

    // Puts a stored state into the open list. Items must rise from call to call.
    void reopen(const item& stored, const value& g) {
        make_room();
        push(stored, g, search_->model.evaluate(store.state_of(stored), g));
    }

    [[nodiscard]] typename model::best_value open() const { return dual_bound; }

private:
    static constexpr const char* negative_edge = "an edge is negative, which dijkstra cannot allow for: use astar";

    // Maximising with neither a bound nor an estimate, a priority says nothing about when to stop.
    static constexpr bool can_stop = model::limited || model::has_estimate;
    static constexpr bool may_have_two_queues = Guided || model::has_bound;

    // If the priority is not the value so far plus the bound, it proves nothing, and a second queue has that order.
    [[nodiscard]] bool two_queues() const { return Guided ? model::has_estimate || weight_ != 1 : model::has_bound; }

    RAMIFY_INLINE entry pop(const entry& best) {
        const entry taken = best;
        unfinished ? unfinished.reset() : open_states.pop();
        if constexpr (Guided && std::floating_point<value>) parent_priority_ = taken.priority;
        return taken;
    }

    // The best open state, or null if none is worth expanding. It updates the dual bound.
    RAMIFY_INLINE const entry* find_best() {
        if (unfinished) return &*unfinished;
        const auto stale = [this](const auto& each) RAMIFY_INLINE { return store.stale(each); };
        const auto soon = [this](const entry& each) { store.prefetch(each.item); };
        for (;; open_states.pop()) {
            const entry* best = open_states.top(stale, soon);
            const bool worth =
                best != nullptr &&
                (!can_stop || search_->incumbent.primal.may_be_beaten_from(model::order::rounded(best->priority)));
            if (worth && is_needless(*best)) {
                store.close(*best);
                continue;
            }
            typename model::best_value bound;  // the old one must stand if top() is interrupted
            if constexpr (may_have_two_queues) {
                if (const auto* proving = two_queues() ? by_bound_.top(stale) : nullptr) bound.add(proving->priority);
            }
            if (best != nullptr && !two_queues()) bound.add(model::order::rounded(best->priority));
            dual_bound = bound;
            return worth ? best : nullptr;
        }
    }

    // Because of a better node with its key, or of a solution that has turned up since it was stored.
    RAMIFY_INLINE bool is_needless(const entry& open) {
        if (store.is_duplicate(open.item)) return true;
        return two_queues() && search_->incumbent.solution &&
               search_->incumbent.prunes(search_->model.evaluate(store.state_of(open.item), open.g));
    }

    // The open lists get their room first, so that no state is stored without being in them.
    RAMIFY_INLINE void insert(child& next, link from, const evaluation& eval) {
        make_room();
        store.insert(next, from, [&](const item& added) RAMIFY_INLINE { push(added, next.g, eval); });
    }

    RAMIFY_INLINE void make_room() {
        open_states.make_room();
        if constexpr (may_have_two_queues) {
            if (two_queues()) by_bound_.make_room();
        }
    }

    RAMIFY_INLINE void push(const item& added, const value& g, const evaluation& eval) {
        auto priority = static_cast<priority_type>(eval.f);
        if constexpr (may_have_two_queues) {
            if (two_queues()) {
                by_bound_.push({g, eval.f, added});
                if constexpr (Guided) {
                    priority = search_->model.estimated_total(store.state_of(added), g, eval, weight_);
                } else {
                    priority = g;
                }
            }
        }
        // A child that is worse than its parent only by rounding takes the parent's priority, so that the tie goes to
        // the deeper state. A priority that is too good costs no proof.
        if constexpr (Guided && std::floating_point<value>) {
            if (parent_priority_ && model::order::better(*parent_priority_, priority) &&
                model::order::nearly_as_good(priority, *parent_priority_)) {
                priority = *parent_priority_;
            }
        }
        open_states.push({g, priority, added});
    }

    void set_weight(double weight) {
        if (!(weight >= 1) || !is_finite(weight)) fail("astar's weight must be a finite number of at least 1");
        if (weight != 1 && !Number<value>) fail("a weight needs values that are numbers");
        weight_ = model::maximising ? 1 / weight : weight;  // either way, it makes the estimate less hopeful
    }

    [[no_unique_address]] only_if<may_have_two_queues, queue_by<value>> by_bound_;
    child_list<Context> children_;

    plain_optional<value> parent_priority_;
    double weight_ = 1;
};

}  // namespace ramify::detail
