// The engine of branch_and_bound and ida_star.
//
// It recurses, because that is the fastest way. To pause, or when the recursion gets deep, it lets the recursion
// unwind and puts each child that it meets on the way onto a stack instead. Each of those later begins a recursion
// of its own. So one mechanism gives any depth, going on after a limit, and the open states for the bound.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/cursor.hpp>
#include <ramify/detail/descent.hpp>
#include <ramify/detail/expander.hpp>
#include <ramify/detail/revisits.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ramify {

struct depth_first_settings {
    // Room for this many states in a table of duplicates. Without one, only cycles are caught.
    std::size_t table = 0;
};

namespace detail {

// If `Deepening`, it makes passes under a threshold on value so far plus bound, each time the best that was cut.
template <class Context, bool Deepening>
class depth_first {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using prospect = typename model::prospect;
    using order = typename model::order;
    using best_value = typename model::best_value;
    using choice = typename descent<Context>::choice;

public:
    explicit depth_first(meter& memory) : stack_(memory), descent_(memory), revisits_(memory), cursor_(memory) {}

    void start(Context& search, const depth_first_settings& settings) {
        search_ = &search;
        defaults_ = search.rules.at_defaults();
        descent_.start();
        revisits_.start(search, settings.table);
        at_starts_ = {};
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) {
            const prospect ahead = search.model.judge(search.model.start(i), {});
            if (!search.cuts(ahead)) at_starts_.add(ahead.f);
        }
        threshold_ = *at_starts_;
        in_order_ = false;
        finished_ = !at_starts_;
    }

    bool advance() {
        while (!finished_) {
            // If memory runs out in a recursion, its open children are lost, and the pass must begin again.
            if (!std::exchange(in_order_, false)) begin_pass();
            while (!stack_.empty() && !settled() && !search_->budget.due()) descend();
            if (!stack_.empty() && !settled()) {
                in_order_ = true;
                return false;
            }
            finished_ = !Deepening || settled() || !beyond_ || !search_->could_win(*beyond_);
            threshold_ = *beyond_;
        }
        return true;
    }

    [[nodiscard]] best_value open() const {
        best_value open;
        if (finished_) return open;
        open.add(Deepening ? threshold_ : in_order_ ? stack_.back().best_to_here : *at_starts_);
        return open;
    }

    value trace(typename Context::mark mark, typename Context::line_type& line) {
        return descent_.trace(*search_, mark, line);
    }

private:
    static constexpr std::uint32_t recursion_limit = std::clamp<std::uint32_t>(16384 / sizeof(state), 2, 64);

    struct postponed {
        [[no_unique_address]] only_if<!model::in_place, state> child;
        value g;
        prospect ahead;
        std::uint32_t depth;
        choice taken;
        value best_to_here{};  // the best f from the bottom of the stack up to this entry
    };

    // No solution is better than the threshold, so one that meets it is the last.
    [[nodiscard]] bool settled() const { return Deepening && !search_->beats(threshold_); }

    void begin_pass() {
        stack_.clear();
        beyond_ = {};
        revisits_.forget();
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i) {
            const state start = search_->model.start(i);
            const prospect ahead = search_->model.judge(start, {});
            if (within_reach(ahead)) postpone(start, {}, ahead, 0, {i});
        }
        put_in_order(0);
    }

    // Searches below the top of the stack.
    void descend() {
        postponed next = std::move(stack_.back());
        stack_.pop();
        if (search_->cuts(next.ahead)) return;
        const std::size_t waiting = stack_.size();
        ceiling_ = next.depth + recursion_limit;
        descent_.reach(ceiling_);
        revisits_.rewind(next.depth, ceiling_);
        state& s = state_of(next);
        if (model::rule_facts::count > 0 && !defaults_) {
            visit<switching::read>(s, next.g, next.ahead, next.depth, next.taken);
        } else {
            visit<switching::defaults>(s, next.g, next.ahead, next.depth, next.taken);
        }
        put_in_order(waiting);
    }

    state& state_of(postponed& next) {
        if constexpr (model::in_place) {
            if (next.depth == 0) {
                cursor_.begin_at(search_->model.start(next.taken.ordinal));
                return cursor_.here();
            }
            // NOLINTBEGIN(bugprone-unchecked-optional-access)
            while (cursor_.depth() >= next.depth) cursor_.back(search_->model);
            while (cursor_.depth() + 1 < next.depth)
                cursor_.forward(search_->model, *descent_[cursor_.depth() + 1].how);
            cursor_.forward(search_->model, *next.taken.how);
            // NOLINTEND(bugprone-unchecked-optional-access)
            return cursor_.here();
        } else {
            return next.child;
        }
    }

    bool within_reach(const prospect& ahead) {
        if constexpr (Deepening) {
            if (!ahead.dead && order::improves(threshold_, ahead.f)) {
                beyond_.add(ahead.f);
                return false;
            }
        }
        return !search_->cuts(ahead);
    }

    template <switching Switching>
    [[gnu::noinline, gnu::flatten]] void visit(state& s, value g, prospect ahead, std::uint32_t depth, choice taken) {
        Context& search = *search_;
        if (depth >= ceiling_ || search.budget.due()) [[unlikely]] {
            return postpone(s, g, ahead, depth, taken);
        }
        if (!revisits_.enter(s, g)) return;
        descent_.set(depth, taken, search.budget.expanded + 1);
        if (search.visit(s, g, ahead, [&](auto mark) { descent_.mark(mark, depth); })) {
            ++search.budget.expanded;
            expand<Switching>(s, g, depth + 1);
        } else if (settled()) {
            ceiling_ = 0;
        }
        if (ceiling_ != 0) revisits_.leave();  // postponed children keep their ancestors on the path
    }

    template <switching Switching>
    void expand(state& s, const value& g, std::uint32_t depth) {
        Context& search = *search_;
        const auto consider = [&](state& child, const value& total, const choice& taken) {
            const prospect ahead = search.model.judge(child, total);
            if (within_reach(ahead)) visit<Switching>(child, total, ahead, depth, taken);
        };
        if constexpr (model::in_place) {
            search.rules.template children_in_place<Switching>(
                s, g, [&](const value& total, const auto& how) { consider(s, total, {0, how}); });
        } else {
            search.rules.template children<Switching>(
                s, g, [&](state&& child, const value& total, const auto&, auto ordinal) {
                    consider(child, total, {ordinal});
                });
        }
    }

    [[gnu::noinline]] void postpone(const state& s, value g, prospect ahead, std::uint32_t depth, choice taken) {
        ceiling_ = 0;
        stack_.add(s, g, ahead, depth, taken);
    }

    // Children were postponed in the order in which they are to be searched, so the first must go on top.
    void put_in_order(std::size_t first) {
        std::reverse(stack_.begin() + first, stack_.end());
        for (std::size_t i = first; i < stack_.size(); ++i) {
            const value& f = stack_[i].ahead.f;
            const bool best = i == 0 || order::better(f, stack_[i - 1].best_to_here);
            stack_[i].best_to_here = best ? f : stack_[i - 1].best_to_here;
        }
    }

    Context* search_ = nullptr;
    std::uint32_t ceiling_ = 0;  // the depth at which to stop recursing; 0 while unwinding
    value threshold_{};
    best_value beyond_;  // the best f that the threshold has cut in this pass
    best_value at_starts_;
    bool defaults_ = true;
    bool in_order_ = false;  // the stack holds all that is open in this pass
    bool finished_ = false;
    buffer<postponed> stack_;
    descent<Context> descent_;
    revisits<Context> revisits_;
    std::conditional_t<model::in_place, cursor<model>, no_cursor> cursor_;
};

}  // namespace detail

}  // namespace ramify
