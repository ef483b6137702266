// The one rule behind every proof: could anything that is still open, or was lost, beat the best solution?
#pragma once

#include <cmath>
#include <optional>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/platform/compiler.hpp>
#include <ramify/result.hpp>

namespace ramify::detail {

// The value that a solution must beat to count: that of the incumbent or of the cutoff, if there is either.
template <class Model>
struct primal_bound {
    using value = typename Model::value;
    using order = typename Model::order;

    typename Model::best_value to_beat{};
    double rounding = 0;  // what beats it by less than this ties with it

    // Inlined, it makes GCC warn that an empty optional may be read.
    [[gnu::noinline]] static primal_bound of(const std::optional<value>& given) {
        primal_bound made;
        if (given && !order::hopeless(*given)) made.to_beat.add(*given);
        return made;
    }

    [[nodiscard]] RAMIFY_INLINE bool beaten_by(const value& g) const {
        return order::improves(g, *to_beat, rounding) || !to_beat;
    }

    // Whether any of a set of values, of which this is the best, might beat it.
    [[nodiscard]] RAMIFY_INLINE bool may_be_beaten_from(const value& best) const {
        return order::may_improve(best, *to_beat, rounding) || !to_beat;
    }

    // Whether any of a set of states, of which this is the best value so far plus bound, could lead to such a value.
    [[nodiscard]] bool could_win(const typename Model::best_value& f) const {
        return f && (!Model::limited || may_be_beaten_from(*f));
    }
};

inline status status_of(bool has_solution, bool proved) {
    if (proved) return has_solution ? status::optimal : status::infeasible;
    return has_solution ? status::feasible : status::unknown;
}

template <class Value>
struct proof {
    bool complete = false;
    ramify::status status = ramify::status::unknown;
    std::optional<Value> bound;  // the dual bound: no solution is better

    [[nodiscard]] bool within_gap(const std::optional<Value>& solution, double gap) const {
        const std::optional<double> primal = to_double(solution);
        const std::optional<double> dual = to_double(bound);
        return primal && dual && std::abs(*primal - *dual) <= gap * std::abs(*primal);
    }
};

// `open` is the best value so far plus bound among the states that a search has not dealt with.
template <class Model>
proof<typename Model::value> prove(const std::optional<typename Model::value>& solution,
                                   const primal_bound<Model>& primal, const typename Model::best_value& open) {
    if (!primal.could_win(open)) return {true, status_of(solution.has_value(), true), solution};
    return {false, status_of(solution.has_value(), false), Model::limited ? std::optional(*open) : std::nullopt};
}

}  // namespace ramify::detail
