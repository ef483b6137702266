// Expands the states of a beam's layer into a batch of candidates for the next. It changes nothing but itself and its
// context. beam/passes.hpp has the loop around it, which stores the candidates and keeps the best.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <ramify/detail/engines/beam/layers.hpp>
#include <ramify/detail/engines/beam/tree_cursor.hpp>
#include <ramify/detail/run/child_list.hpp>
#include <utility>

namespace ramify::detail {

template <class Context>
class beam_worker {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using score = typename model::score_type;
    using evaluation = typename model::evaluation;
    using layers = beam_layers<Context>;
    using pool = typename layers::pool;
    using step = typename layers::step;

public:
    // How far a line has come, and how well it scores.
    struct progress {
        std::pair<std::int64_t, std::uint32_t> reached;  // a stage, and a depth in it
        score merit;
    };

    // What a worker finds, beside its children and what its context holds.
    struct findings {
        typename model::best_value lost{};      // the best value so far plus bound that the width has cut
        typename model::best_value too_deep{};  // and the depth
        std::optional<score> final_merit{};     // of the best solution, without a goal
        std::optional<progress> closest{};
    };

    buffer<typename layers::child> batch;
    findings found;

    explicit beam_worker(memory_budget& memory) : batch(memory), children_(memory), cursor_(memory) {}

    // Expands some of the layer's states from `next` on, and returns the first that it has left.
    [[gnu::noinline]] std::size_t expand_batch(std::size_t next, std::size_t end) {
        const std::size_t full = batch.size() + 1 + batch_size / (1 + sizeof(typename layers::node) / 256);
        do {
            const auto& parent = layers_->layer[next];
            if (search_->incumbent.prunes(parent.extra.f)) continue;
            each_child(parent, layers_->id_of(next), [&](state& child, const value& g, const step& last) RAMIFY_INLINE {
                consider(child, g, parent.extra.depth + 1, last);
            });
        } while (++next < end && batch.size() < full && !search_->limits.due());
        return next;
    }

    // May move from `s`, unless it is the one state of an in-place search.
    RAMIFY_INLINE void consider(state& s, const value& g, std::uint32_t depth, const step& last) {
        const model& hooks = search_->model;
        const bool at_limit = depth == layers_->depth_limit;
        if (!model::has_goal && (at_limit || hooks.terminal(s))) return finish(s, g, last);
        const evaluation eval = hooks.evaluate(s, g);
        if (search_->incumbent.prunes(eval) || !search_->incumbent.test_goal(s, g, eval, last)) return;
        if (model::has_goal && at_limit) return stop_short(s, g, eval, last);

        const auto niche = static_cast<std::uint32_t>(hooks.niche(s));
        const typename pool::details details{eval.f, merit_of(s, g, eval), depth, niche,
                                             layers_->depth_limit != no_node};
        insert([&]() -> decltype(auto) { return item_of(s, last); }, g, last.from, hooks.stage(s), niche, details);
    }

    void attach(Context& own, layers& shared) {
        search_ = &own;
        layers_ = &shared;
    }

    // Which of two lines that have ended is the better, where there is no goal.
    static bool outranks(const value& g, const score& merit, const value& other_g, const score& other_merit) {
        if (!model::ranks_by_score && model::order::improves(other_g, g)) return false;
        return (!model::ranks_by_score && model::order::improves(g, other_g)) ||
               (model::has_score && pool::higher(merit, other_merit));
    }

    // Marks the line that has come furthest, in any pass; of those, the best scored.
    void offer_closest(const progress& offered, const step& last) {
        if (const auto& known = found.closest) {
            if (offered.reached < known->reached) return;
            if (offered.reached == known->reached && !pool::higher(offered.merit, known->merit)) return;
        }
        found.closest = offered;
        search_->incumbent.ends[closest_line] = last;
        search_->incumbent.is_new[closest_line] = true;
    }

    void absorb(const beam_worker& other) {
        found.lost.add(other.found.lost);
        found.too_deep.add(other.found.too_deep);
        found.final_merit = other.found.final_merit;
        if (other.found.closest) offer_closest(*other.found.closest, other.search_->incumbent.ends[closest_line]);
    }

    // Calls visit(node_id&) for each step of the tree that this worker holds on to.
    template <class Visit>
    void each_root(Visit visit) {
        for (step& marked : search_->incumbent.ends) visit(marked.from.parent);
        if constexpr (model::beam_in_place) cursor_.each_root(visit);
    }

    // Ids in the tree have changed, or an exception has left the state anywhere.
    void forget_position() {
        if constexpr (model::beam_in_place) cursor_.forget_position();
    }

private:
    // Calls visit(state& child, value so far, last step).
    template <class Visit>
    RAMIFY_INLINE void each_child(const typename layers::node& parent, node_id id, Visit visit) {
        Context& search = *search_;
        if constexpr (model::beam_in_place) {
            state& s = cursor_.walk_to(search.model, layers_->tree, id);
            if constexpr (model::has_preview) {
                if (preview(s, parent, id)) return;
            }
            const auto take = [&](const value& g, const auto& how) { visit(s, g, step{{id}, how}); };
            search.expand_in_place(s, parent.g, take, search.unless_pruned());
        } else {
            children_.expand(search, parent.state, parent.g,
                             [&](state&& child, const value& g, std::uint32_t ordinal)
                                 RAMIFY_INLINE { visit(child, g, step{{id, ordinal}}); });
        }
    }

    // Under score_after(), a child is a candidate without being made, so a state is tested only when its turn comes.
    // False if the children must be made all the same, because they end the line.
    bool preview(state& s, const typename layers::node& parent, node_id id) {
        const model& hooks = search_->model;
        if (hooks.terminal(s)) return finish(s, parent.g, layers_->tree[id]), true;
        const evaluation eval = hooks.evaluate(s, parent.g);
        if (search_->incumbent.prunes(eval) || !search_->incumbent.test_goal(s, parent.g, eval, layers_->tree[id]))
            return true;
        const std::uint32_t depth = parent.extra.depth + 1;
        if (depth >= layers_->depth_limit) return false;
        const auto take = [&](const auto& how, const value& g) {
            ++search_->rules.counts.generated;
            const auto make = [&] { return typename layers::item{hooks.key_after(s, how), how}; };
            const score merit = checked(hooks.score_after(s, how, g));
            insert(make, g, {id}, hooks.stage_after(s, how), 0,
                   {eval.f, merit, depth, 0U, layers_->depth_limit != no_node});
        };
        search_->expand_moves(s, parent.g, take, search_->unless_pruned());
        return true;
    }

    RAMIFY_INLINE decltype(auto) item_of(state& s, [[maybe_unused]] const step& last) const {
        if constexpr (model::beam_in_place) {
            return typename layers::item{search_->model.key(s), last.how};
        } else {
            return std::move(s);
        }
    }

    // make() gives the item; it is not called for a candidate that falls short of the admission threshold.
    template <class Make>
    RAMIFY_INLINE void insert(Make make, const value& g, link from, std::int64_t stage, std::uint32_t niche,
                              const typename pool::details& details) {
        if (model::has_stage && details.depth > 0 && stage < layers_->stage)
            fail("stage() must never fall along a path");
        const pool* into = layers_->stages.find(stage);
        if (into != nullptr && into->threshold.rejects({details.merit, g, no_node, niche}))
            return found.lost.add(details.f);
        prefetch_to_append(batch.end());
        auto& added = batch.add(make(), g, from, details, stage);
        added.code = layers_->hash(added.fresh.state);
        if (into != nullptr) into->store.index.prefetch(added.code);
    }

    // Without a goal, a line is a solution if it has the full depth or ends in a terminal state.
    [[gnu::noinline]] void finish(const state& s, const value& g, const step& last) {
        auto& best = search_->incumbent;
        const bool may_win = model::ranks_by_score || best.primal.beaten_by(g) ||
                             (model::has_score && found.final_merit && !model::order::improves(*best.solution, g));
        if (!may_win || (search_->model.evaluate(s, g).dead && search_->rules.bound().on)) return;
        const score merit = merit_of(s, g, {});
        if (found.final_merit && !outranks(g, merit, *best.solution, *found.final_merit)) return;
        found.final_merit = merit;
        best.ends[best_line] = last;
        best.record(g);
    }

    // With a goal, a line of full depth stays open, and is the closest if it scores best.
    [[gnu::noinline]] void stop_short(const state& s, const value& g, const evaluation& eval, const step& last) {
        offer_closest({{std::numeric_limits<std::int64_t>::max(), layers_->depth_limit}, merit_of(s, g, eval)}, last);
        found.too_deep.add(eval.f);
    }

    [[nodiscard]] RAMIFY_INLINE score merit_of(const state& s, [[maybe_unused]] const value& g,
                                               [[maybe_unused]] const evaluation& eval) const {
        if constexpr (model::has_score) {
            return checked(search_->model.score(s, g));
        } else if constexpr (model::has_estimate) {
            return search_->model.estimated_total(s, g, eval);
        } else {
            return eval.f;
        }
    }

    static score checked(score merit) {
        if constexpr (std::floating_point<score>) {
            if (is_nan(merit)) fail("a score is NaN");
        }
        return merit;
    }

    Context* search_ = nullptr;
    layers* layers_ = nullptr;
    [[no_unique_address]] only_if<!model::beam_in_place, child_list<Context>> children_;
    [[no_unique_address]] only_if<model::beam_in_place, tree_cursor<model>, 1> cursor_;
};

}  // namespace ramify::detail
