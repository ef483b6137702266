// What is checked as a line is played again. A search trusts its hooks, so this is where a broken promise shows.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <ramify/detail/model/expander.hpp>
#include <ramify/detail/model/objective.hpp>
#include <ramify/detail/model/replay.hpp>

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
            const auto eval = model_->evaluate(s, g);
            dead_end_ = dead_end_ || eval.dead;
            if (!eval.dead) tightest_.add(eval.f);
        }
    }

    // Without a goal, a beam says where its lines end.
    [[nodiscard]] bool ends_in(const typename Model::state& last) const {
        return !Model::has_goal || model_->goal(last);
    }

    [[nodiscard]] bool is_better_than(const value& other) const { return clearly_better(total_, other); }
    [[nodiscard]] bool is_worse_than(const value& other) const { return clearly_better(other, total_); }

    void check_bound() const {
        if (dead_end_) fail("bound() marks a dead end at a state from which a solution was found");
        if (tightest_ && is_better_than(*tightest_)) {
            fail(
                "bound() is wrong: a solution beat it. ramify::audit shows where. If it is only a guess, call it "
                "estimate()");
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
          claimed_(*search.incumbent.solution),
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

}  // namespace ramify::detail
