// What every driver works with: the model, its rules, the budget, the memory and the value to beat.
#pragma once

#include <ramify/detail/budget.hpp>
#include <ramify/detail/expander.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/memory.hpp>
#include <ramify/detail/model.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace ramify::detail {

template <class Problem>
class context {
public:
    using model_type = detail::model<Problem>;
    using state = typename model_type::state;
    using value = typename model_type::value;
    using prospect = typename model_type::prospect;
    using order = typename model_type::order;
    using line_type = line<typename model_type::user_state, typename model_type::move>;

    // The two lines that a driver keeps track of.
    enum mark { best, closest };

    model_type model;
    expander<model_type> rules{model};
    detail::budget budget;
    meter& memory;

    std::optional<value> solution;  // the value of the best solution
    std::uint64_t solutions_found = 0;
    bool solution_is_new = false;  // the driver has marked a line that the result does not show yet
    bool closest_is_new = true;    // likewise
    bool pause_on_solution = false;
    bool keep_ties = false;  // the driver can tell equal values apart, so the bound must not cut them

    context(Problem problem, meter& shared) : model(std::move(problem)), memory(shared) {
        if (model.cutoff() && !order::hopeless(*model.cutoff())) to_beat_.add(*model.cutoff());
        if (const auto* known = model.incumbent(); known != nullptr && known->value && beats(*known->value)) {
            solution = known->value;
            to_beat_.add(*known->value);
        }
    }
    context(const context&) = delete;
    context& operator=(const context&) = delete;
    context(context&&) = delete;
    context& operator=(context&&) = delete;
    ~context() = default;

    // Whether a solution of this value would count.
    [[nodiscard]] bool beats(const value& g) const { return order::improves(g, *to_beat_) || !to_beat_; }

    // Whether a state with this value so far plus bound could lead to one.
    [[nodiscard]] bool could_win(const value& f) const { return !model_type::limited || beats(f); }

    // The `bound` pruning.
    RAMIFY_INLINE bool cuts(const prospect& ahead) { return ahead.dead ? cut() : cuts(ahead.f); }
    RAMIFY_INLINE bool cuts(const value& f) {
        return !could_win(f) && (!keep_ties || order::improves(*to_beat_, f)) && cut();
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

private:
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
};

}  // namespace ramify::detail
