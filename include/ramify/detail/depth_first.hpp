// The engine of branch_and_bound and ida_star.
//
// It recurses, because that is the fastest way. To pause, to note a solution, or when the recursion gets deep, it
// lets the recursion unwind and puts each child that it meets on the way onto a stack instead. Each of those later
// begins a recursion of its own. So one mechanism gives any depth, going on after a limit, and the open states for the
// bound.
#pragma once

#include <ramify/detail/buffer.hpp>
#include <ramify/detail/cursor.hpp>
#include <ramify/detail/descent.hpp>
#include <ramify/detail/expander.hpp>
#include <ramify/detail/inline.hpp>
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

    enum class outcome { done, refused, unwinding };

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
            if (within_reach(ahead)) postpone(start, {}, 0, {i});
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
        descent_.set(next.depth, next.taken);
        revisits_.rewind(next.depth, ceiling_);
        state& s = state_of(next);
        if (!search_->visit(s, next.g, next.ahead, [&](auto mark) { descent_.mark(mark, next.depth); })) return;
        if (settled()) return;
        const outcome how = defaults_ ? visit<switching::defaults>(s, next.g, next.depth)
                                      : visit<other_switches<model>>(s, next.g, next.depth);
        if (how == outcome::refused) postpone(s, next.g, next.depth, next.taken);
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

    // Within the threshold, the best solution cuts nothing: see settled().
    RAMIFY_INLINE bool within_reach(const prospect& ahead) {
        if (!Deepening || ahead.dead) return !search_->cuts(ahead);
        if (!order::improves(threshold_, ahead.f)) return true;
        beyond_.add(ahead.f);
        return false;
    }

    template <switching Switching>
    [[gnu::noinline]] outcome visit(state& s, const value g, const std::uint32_t depth) {
        Context& search = *search_;
        if (depth >= ceiling_ || search.budget.due()) [[unlikely]] {
            return outcome::refused;
        }
        if (!revisits_.enter(s, g)) return outcome::done;
        ++search.budget.expanded;
        if constexpr (model::in_place) {
            search.rules.template children_in_place<Switching>(
                s, g, [&](const value& total, const auto& how) RAMIFY_INLINE {
                    consider<Switching>(search, s, total, depth + 1, {0, how});
                });
        } else {
            search.rules.template children<Switching>(
                s, g, [&](state&& child, const value& total, const auto&, auto ordinal) RAMIFY_INLINE {
                    consider<Switching>(search, child, total, depth + 1, {ordinal});
                });
        }
        if (ceiling_ == 0) return outcome::unwinding;  // postponed children keep their ancestors on the path
        revisits_.leave();
        return outcome::done;
    }

    // The recursion does not know the line that it is on. A child that may have to be marked is postponed, and the
    // line is written down while unwinding.
    template <switching Switching>
    RAMIFY_INLINE void consider(Context& search, state& child, const value& g, std::uint32_t depth,
                                const choice& taken) {
        const prospect ahead = search.model.judge(child, g);
        if (!within_reach(ahead)) return;
        const outcome how = search.notable(child, g, ahead) ? outcome::refused : visit<Switching>(child, g, depth);
        if (how != outcome::done) [[unlikely]] {
            how == outcome::refused ? postpone(child, g, depth, taken) : descent_.set(depth, taken);
        }
    }

    [[gnu::noinline, gnu::cold]] void postpone(const state& s, value g, std::uint32_t depth, choice taken) {
        ceiling_ = 0;
        stack_.add(s, g, search_->model.judge(s, g), depth, taken);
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
