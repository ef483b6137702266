// What every driver works with: the model, its rules, the budget, the memory and the value to beat.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/model.hpp>
#include <ramify/detail/storage/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace ramify::detail {

struct follower {};

template <class Problem>
class context {
    std::optional<detail::model<Problem>> own_model_;  // a follower uses its leader's

public:
    using model_type = detail::model<Problem>;
    using state = typename model_type::state;
    using value = typename model_type::value;
    using prospect = typename model_type::prospect;
    using order = typename model_type::order;
    using line_type = line<typename model_type::user_state, typename model_type::move>;

    // The two lines that a driver keeps track of.
    enum mark { best, closest };

    const model_type& model;
    expander<model_type> rules{model};
    detail::budget budget;
    meter& memory;

    std::optional<value> solution;  // the value of the best solution
    std::uint64_t solutions_found = 0;
    bool solution_is_new = false;  // the driver has marked a line that the result does not show yet
    bool closest_is_new = true;    // likewise
    bool pause_on_solution = false;
    bool keep_ties = false;  // the driver can tell equal values apart, so the bound must not cut them

    context(Problem problem, meter& shared) : model(own_model_.emplace(std::move(problem))), memory(shared) {
        if (model.cutoff() && !order::hopeless(*model.cutoff())) to_beat_.add(*model.cutoff());
        if (const auto* known = model.incumbent(); known != nullptr && known->value && beats(*known->value)) {
            solution = known->value;
            to_beat_.add(*known->value);
        }
    }
    // For another thread: see follow() and absorb().
    context(const context& leader, follower /*unused*/) : model(leader.model), memory(leader.memory) {}
    context(const context&) = delete;
    context& operator=(const context&) = delete;
    context(context&&) = delete;
    context& operator=(context&&) = delete;
    ~context() = default;

    // Whether a solution of this value would count.
    [[nodiscard]] bool beats(const value& g) const { return order::improves(g, *to_beat_, rounding_) || !to_beat_; }

    // Whether any of a set of values, of which this is the best, might.
    [[nodiscard]] bool may_beat(const value& best_g) const {
        return order::may_improve(best_g, *to_beat_, rounding_) || !to_beat_;
    }

    // Whether any of a set of states, of which this is the best value so far plus bound, could lead to one.
    [[nodiscard]] bool could_win(const value& f) const { return !model_type::limited || may_beat(f); }

    // The best solution has so many edges. Each sum may be half an epsilon off, and is half as large on average.
    void allow_for_rounding(std::size_t edges) {
        rounding_ = static_cast<double>(edges) / 4 * epsilon_of<value> * magnitude(*to_beat_);
    }

    // The `bound` pruning.
    RAMIFY_INLINE bool cuts(const prospect& ahead) { return ahead.dead ? cut() : cuts(ahead.f); }
    RAMIFY_INLINE bool cuts(const value& f) {
        return model_type::limited && !beats(f) && (!keep_ties || order::improves(*to_beat_, f, rounding_)) && cut();
    }

    // The driver has marked a better solution.
    void record(const value& g) {
        solution = g;
        to_beat_.add(g);
        solution_is_new = true;
        ++solutions_found;
        if (pause_on_solution) budget.pause();
    }

    // Looks at a state that the bound let through, and calls set(mark) if it is the best solution or, while there is
    // none, the most promising state. Returns whether going on from it could still pay.
    template <class Set>
    RAMIFY_INLINE bool visit(const state& s, const value& g, const prospect& ahead, Set set) {
        if (model.goal(s)) {
            if (beats(g)) {
                set(best);
                record(g);
            }
            return could_win(ahead.f) || !rules.bound().on;
        }
        if (nearer(s, g, ahead)) set(closest);
        return true;
    }

    // Whether visit() might mark the state. It changes nothing.
    [[nodiscard]] RAMIFY_INLINE bool notable(const state& s, const value& g, const prospect& ahead) const {
        if (model.goal(s)) return beats(g);
        if constexpr (has_promise) {
            return (!model_type::has_estimate || !solution) && order::better(promise_of(s, g, ahead), *promise_) &&
                   !solution;
        } else {
            return false;
        }
    }

    // Whether there is no solution and this is the most promising state so far, which the driver must then mark.
    bool nearer([[maybe_unused]] const state& s, [[maybe_unused]] const value& g,
                [[maybe_unused]] const prospect& ahead) {
        if constexpr (has_promise) {
            if (!solution && !ahead.dead) {
                const value promise = promise_of(s, g, ahead);
                if (!promise_ || order::better(promise, *promise_)) [[unlikely]] {
                    promise_.add(promise);
                    closest_is_new = true;
                    return true;
                }
            }
        }
        return false;
    }

    // Begins a shift with what the leader knows, and with nothing counted.
    [[gnu::noinline]] void follow(const context& leader, const shift& own) {
        budget.follow(leader.budget, own);
        rules.counts = {leader.rules.counts.prunings, 0, {}};
        for (stats::pruning& each : rules.counts.prunings) each.hits = 0;
        solution = leader.solution;
        to_beat_ = leader.to_beat_;
        rounding_ = leader.rounding_;
        promise_ = leader.promise_;
        keep_ties = leader.keep_ties;
        solution_is_new = closest_is_new = false;
        pause_on_solution = true;  // so that the others hear of it
    }

    // Adds what a follower has counted and found, and calls take(mark) for each of its lines that is to be kept.
    template <class Take>
    void absorb(const context& other, Take take) {
        budget.expanded += other.budget.expanded_in_shift();
        rules.counts.generated += other.rules.counts.generated;
        rules.counts.lost.add(other.rules.counts.lost);
        for (std::size_t i = 0; i < rules.counts.prunings.size(); ++i) {
            rules.counts.prunings[i].hits += other.rules.counts.prunings[i].hits;
        }
        if (other.closest_is_new && other.promise_ && (!promise_ || order::better(*other.promise_, *promise_))) {
            promise_ = other.promise_;
            closest_is_new = true;
            take(closest);
        }
        if (other.solution_is_new && other.solution && (keep_ties || beats(*other.solution))) {
            take(best);
            record(*other.solution);
        }
    }

private:
    template <class>
    friend class keeper;

    static constexpr bool has_promise = model_type::has_bound || model_type::has_estimate || model_type::maximising;

    [[nodiscard]] value promise_of(const state& s, const value& g, const prospect& ahead) const {
        return model_type::maximising ? g : model.estimate(s, ahead);
    }

    bool cut() {
        if (!rules.bound().on) return false;
        ++rules.bound().hits;
        return true;
    }

    typename model_type::best_value to_beat_;  // the best solution or the cutoff
    typename model_type::best_value promise_;  // of the closest state
    double rounding_ = 0;                      // by which a value must beat `to_beat_`
};

}  // namespace ramify::detail
