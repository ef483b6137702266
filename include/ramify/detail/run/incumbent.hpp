// The best solution so far, and the two tests that every child goes through: the bound, and the goal.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <ramify/detail/model/replay.hpp>
#include <ramify/detail/run/limits.hpp>
#include <ramify/detail/run/proof.hpp>

namespace ramify::detail {

template <class Model>
class incumbent {
    using state = typename Model::state;
    using value = typename Model::value;
    using evaluation = typename Model::evaluation;
    using order = typename Model::order;

public:
    using line_end = step<typename Model::move, Model::beam_in_place>;

    primal_bound<Model> primal;
    std::optional<value> solution;
    std::uint64_t solutions_found = 0;        // by this search, so not counting one that the problem came with
    typename Model::best_value closeness;     // of the most promising state: its estimate or, maximising, its value
    std::array<line_end, 2> ends{};           // of the two lines, by line_kind
    std::array<bool, 2> is_new{false, true};  // for each: it has changed since the result was written
    bool keeps_ties = false;    // the engine can tell equal values apart, so the bound must not prune them
    bool finds_closest = true;  // false if the engine picks the most promising state itself

    // `bound` is the switch and the counter of that pruning.
    incumbent(const Model& model, stats::pruning& bound, limits& run) : model_(&model), bound_(&bound), limits_(&run) {
        primal = primal_bound<Model>::of(model.cutoff());
        if (const auto* known = model.incumbent();
            known != nullptr && known->value && primal.beaten_by(*known->value)) {
            solution = known->value;
            primal.to_beat.add(*known->value);
        }
    }

    // The `bound` pruning: whether a state cannot lead to a better solution, going by its evaluation or by its value so
    // far plus bound.
    [[nodiscard]] RAMIFY_INLINE bool would_prune(const evaluation& eval) const {
        return eval.dead ? bound_->on : would_prune(eval.f);
    }
    [[nodiscard]] RAMIFY_INLINE bool would_prune(const value& f) const {
        return Model::limited && !order::improves(f, *primal.to_beat, primal.rounding) && primal.to_beat &&
               bound_->on && (!may_keep_ties || !keeps_ties || order::improves(*primal.to_beat, f, primal.rounding));
    }

    // The same, and counts the hit.
    RAMIFY_INLINE bool prunes(const auto& eval_or_f) {
        if (!would_prune(eval_or_f)) return false;
        ++bound_->hits;
        return true;
    }

    // What a value so far plus bound must beat not to be pruned, for a loop that keeps a copy.
    [[nodiscard]] primal_bound<Model> pruning() const {
        return Model::limited && bound_->on ? primal : primal_bound<Model>{};
    }

    // Whether test_goal() would mark the state.
    [[nodiscard]] RAMIFY_INLINE bool would_mark(const state& s, const value& g, const evaluation& eval) const {
        return model_->goal(s) ? primal.beaten_by(g) : static_cast<bool>(closer(s, g, eval));
    }

    // Looks at a state that was not pruned, and calls mark(line_kind) if it is the best solution or, while there is
    // none, the most promising state. Returns whether going on from it could still pay.
    template <std::invocable<line_kind> Mark>
    RAMIFY_INLINE bool test_goal(const state& s, const value& g, const evaluation& eval, Mark mark) {
        if (model_->goal(s)) {
            if (primal.beaten_by(g)) {
                mark(best_line);
                record(g);
            }
            return !Model::limited || primal.beaten_by(eval.f) || !bound_->on;
        }
        if (is_closest(s, g, eval)) mark(closest_line);
        return true;
    }

    // The same for an engine whose lines are known by their last steps.
    RAMIFY_INLINE bool test_goal(const state& s, const value& g, const evaluation& eval, const line_end& last) {
        return test_goal(s, g, eval, [&](line_kind kind) { ends[kind] = last; });
    }

    // Takes a better solution, whose line has been marked. The engine pauses, so that everyone hears of it.
    void record(const value& g) {
        solution = g;
        primal.to_beat.add(g);
        is_new[best_line] = true;
        ++solutions_found;
        limits_->pause();
    }

    // Whether there is no solution and this is the most promising state so far, which the engine must then mark.
    RAMIFY_INLINE bool is_closest(const state& s, const value& g, const evaluation& eval) {
        const plain_optional<value> own = closer(s, g, eval);
        if (!own) [[likely]] {
            return false;
        }
        closeness.add(*own);
        return is_new[closest_line] = true;
    }

    // The best solution has so many edges. Each sum may be half an epsilon off, and is half as large on average.
    void allow_for_rounding(std::size_t edges) {
        primal.rounding = static_cast<double>(edges) / 4 * epsilon_of<value> * magnitude(*primal.to_beat);
    }

    // For a worker: begins with what the main thread knows.
    void follow(const incumbent& main) {
        primal = main.primal;
        solution = main.solution;
        closeness = main.closeness;
        keeps_ties = main.keeps_ties;
        finds_closest = main.finds_closest;
        is_new = {};
    }

    // Takes over what a worker has found, and calls take(line_kind) for each of its lines that is kept.
    template <class Take>
    void absorb(const incumbent& worker, Take take) {
        if (worker.closeness && (!closeness || order::better(*worker.closeness, *closeness))) {
            take(closest_line);
            closeness = worker.closeness;
            ends[closest_line] = worker.ends[closest_line];
            is_new[closest_line] = true;
        }
        if (worker.is_new[best_line] && (keeps_ties || primal.beaten_by(*worker.solution))) {
            take(best_line);
            ends[best_line] = worker.ends[best_line];
            record(*worker.solution);
        }
    }

private:
    static constexpr bool may_keep_ties = !Model::has_goal;

    // The state's closeness, if there is no solution and no state has been as promising.
    [[nodiscard]] RAMIFY_INLINE plain_optional<value> closer([[maybe_unused]] const state& s,
                                                             [[maybe_unused]] const value& g,
                                                             [[maybe_unused]] const evaluation& eval) const {
        if constexpr (Model::has_bound || Model::has_estimate || Model::maximising) {
            if (!solution && !eval.dead) {
                const value own = Model::maximising ? g : model_->estimate(s, eval);
                if ((!closeness || order::better(own, *closeness)) && finds_closest) return own;
            }
        }
        return {};
    }

    const Model* model_;
    stats::pruning* bound_;
    limits* limits_;
};

}  // namespace ramify::detail
