// What is checked as a line is played again. A search trusts its hooks, so this is where a broken promise shows.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/objective.hpp>
#include <ramify/detail/replay.hpp>

namespace ramify::detail {

// Follows a solution from its start, and then says whether it is one, of that value, and whether bound() allows it.
template <class Model>
class solution_check {
    using value = typename Model::value;
    using order = typename Model::order;

public:
    explicit solution_check(const Model& model) : model_(&model) {}

    void add(const typename Model::state& s, const value& g) {
        total_ = g;
        rounding_ += epsilon_of<value> * magnitude(g);
        if constexpr (Model::has_bound) {
            const auto ahead = model_->judge(s, g);
            dead_end_ = dead_end_ || ahead.dead;
            if (!ahead.dead) tightest_.add(ahead.f);
        }
    }

    // Without a goal, any line of a beam's full depth is a solution.
    [[nodiscard]] bool ends_in(const typename Model::state& last) const {
        return !Model::has_goal || model_->goal(last);
    }

    [[nodiscard]] bool is_better_than(const value& other) const { return clearly_better(total_, other); }
    [[nodiscard]] bool is_worse_than(const value& other) const { return clearly_better(other, total_); }

    void check_bound() const {
        if (dead_end_) fail("bound() marks a dead end at a state from which a solution was found");
        if (tightest_ && is_better_than(*tightest_)) {
            fail("a solution is better than bound() allowed on its way, so that is no bound: a guess is an estimate()");
        }
    }

private:
    [[nodiscard]] bool clearly_better(const value& a, const value& b) const {
        return Model::maximising ? clearly_less(b, a, rounding_) : clearly_less(a, b, rounding_);
    }

    const Model* model_;
    value total_{};
    double rounding_ = 0;
    best_of<value, Model::maximising ? minimise : maximise> tightest_;  // of value so far plus bound
    bool dead_end_ = false;
};

// Writes a solution into a ramify::line, and throws unless it holds.
template <class Context>
class solution_writer final : public line_writer<Context> {
    using model = typename Context::model_type;

public:
    // `otherwise` is the error for a line that does not end at a goal with the value of the search's solution.
    solution_writer(const Context& search, typename Context::line_type& line, std::size_t length, bool ends_only,
                    const char* otherwise = impure)
        : line_writer<Context>(line, length, ends_only),
          check_(search.model),
          claimed_(*search.solution),
          otherwise_(otherwise) {}

    bool operator()(const typename model::state& s, const typename model::value& g,
                    const typename model::move* how) override {
        line_writer<Context>::operator()(s, g, how);
        if (this->values_known) check_.add(s, g);
        if (!this->at_end()) return true;
        if (!check_.ends_in(s)) fail(otherwise_);
        if (!this->values_known) return true;
        if (check_.is_better_than(claimed_) || check_.is_worse_than(claimed_)) fail(otherwise_);
        check_.check_bound();
        return true;
    }

private:
    solution_check<model> check_;
    typename model::value claimed_;
    const char* otherwise_;
};

inline constexpr const char* improving_cycle = "a cycle improves the value, so no path is the best";

// Throws if a line comes back to a state with a better value. As in Brent's method, each state is compared with one
// earlier one, which moves up whenever the length doubles.
template <class Context>
class cycle_check final : public line_visitor<Context> {
    using model = typename Context::model_type;
    using value = typename model::value;

public:
    // Without a bound that allows for it, a negative edge is an error by itself.
    static constexpr bool needed = model::valued && (model::maximising || model::has_bound);

    explicit cycle_check(Context& search) : search_(&search) {}

    bool operator()(const typename model::state& s, const value& g, const typename model::move* /*how*/) override {
        const model& hooks = search_->model;
        largest_ = std::max(largest_, magnitude(g));
        if (earlier_ && this->values_known && model::order::improves(g, earlier_g_, noise_of<value> * largest_) &&
            hooks.alike(s, *earlier_) && hooks.dominates(s, *earlier_) && hooks.stage(s) == hooks.stage(*earlier_)) {
            fail(improving_cycle);
        }
        if (std::has_single_bit(++length_)) {
            earlier_ = s;
            earlier_g_ = g;
            largest_ = magnitude(g);
        }
        return !search_->budget.out_of_time();
    }

private:
    Context* search_;
    std::optional<typename model::state> earlier_;
    value earlier_g_{};
    double largest_ = 0;  // of the values since then, which tells how far rounding may have moved them
    std::size_t length_ = 0;
};

}  // namespace ramify::detail
