// One thread's depth-first search of a branch.
//
// It recurses, because that is the fastest way. To pause, to note a solution, or when the recursion gets deep, it
// lets the recursion unwind and puts each child that it meets on the way onto a stack instead. Each of those later
// begins a recursion of its own. So one mechanism gives any depth, going on after a limit, the open states for the
// bound, and work for other threads.
#pragma once

#include <ramify/detail/cursor.hpp>
#include <ramify/detail/depth_first/branch.hpp>
#include <ramify/detail/depth_first/descent.hpp>
#include <ramify/detail/depth_first/revisits.hpp>
#include <ramify/detail/inline.hpp>
#include <ramify/detail/model/expander.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ramify::detail {

// If `Deepening`, it keeps under a threshold on value so far plus bound.
template <class Context, bool Deepening>
class diver {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using prospect = typename model::prospect;
    using choice = typename descent<Context>::choice;
    using postponed = typename branch<Context>::postponed;

public:
    branch<Context> work;
    descent<Context> line;
    typename model::best_value beyond;  // the best f that the threshold has cut in this pass

    explicit diver(meter& memory)
        : work(memory), line(memory, work.steps), revisits_(memory, work.path), cursor_(memory) {}
    diver(const diver&) = delete;
    diver& operator=(const diver&) = delete;
    diver(diver&&) = delete;
    diver& operator=(diver&&) = delete;
    ~diver() = default;

    // Each diver of a search has its own `number`.
    void start(Context& search, std::size_t table_size, std::size_t number) {
        search_ = &search;
        set_probing(false);
        defaults_ = search.rules.at_defaults();
        line.start(number);
        revisits_.start(search, table_size);
    }

    [[nodiscard]] std::size_t table_size() const { return revisits_.table_size(); }

    void begin_pass(const value& threshold) {
        threshold_ = threshold;
        beyond = {};
        work.stack.clear();
        if (!probing_) revisits_.forget();
    }

    // While probing, branch and bound keeps under the threshold too. It then leaves the table alone, whose entries
    // stand for whole subtrees.
    void set_probing(bool on) {
        probing_ = on;
        revisits_.table_in_use = !on;
    }

    void offer_starts() {
        for (std::uint32_t i = 0; i < search_->model.start_count(); ++i) {
            const state start = search_->model.start(i);
            const prospect ahead = search_->model.judge(start, {});
            if (within_reach(ahead)) postpone(start, {}, 0, {i});
        }
        put_in_order(0);
    }

    void exchange_work(branch<Context>& other) {
        work.swap(other);
        revisits_.path_changed();
        placed_ = false;
    }

    // Goes on until the work is done or the budget is due.
    void dive() {
        while (!work.done() && !settled() && !search_->budget.due()) descend();
    }

    // No solution is better than the threshold, so one that meets it is the last.
    [[nodiscard]] bool settled() const { return deepening() && !search_->may_beat(threshold_); }

private:
    static constexpr std::uint32_t recursion_limit = std::clamp<std::uint32_t>(16384 / sizeof(state), 2, 64);

    enum class outcome { done, refused, unwinding };

    // Searches below the top of the stack.
    void descend() {
        if (!revisits_.rewind(work.depth(), work.depth() + recursion_limit)) return;
        postponed next = std::move(work.stack.back());
        work.stack.pop();
        if (search_->cuts(next.ahead)) return;
        const std::size_t waiting = work.stack.size();
        ceiling_ = next.depth + recursion_limit;
        line.reach(ceiling_);
        line.set(next.depth, next.taken);
        state& s = state_of(next);
        if (!search_->visit(s, next.g, next.ahead, [&](auto mark) { line.mark(mark, next.depth); })) return;
        if (settled()) return;
        const outcome how = defaults_ ? visit<switching::defaults>(s, next.g, next.depth)
                                      : visit<other_switches<model>>(s, next.g, next.depth);
        if (how == outcome::refused) postpone(s, next.g, next.depth, next.taken);
        put_in_order(waiting);
    }

    state& state_of(postponed& next) {
        if constexpr (model::in_place) {
            if (!std::exchange(placed_, true) || next.depth == 0)
                cursor_.begin_at(search_->model.start(line[0].ordinal));
            if (next.depth == 0) return cursor_.here();
            while (cursor_.depth() >= next.depth) cursor_.back(search_->model);
            // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
            while (cursor_.depth() < next.depth) cursor_.forward(search_->model, *line[cursor_.depth() + 1].how);
            return cursor_.here();
        } else {
            return next.child;
        }
    }

    [[nodiscard]] bool deepening() const { return Deepening || probing_; }

    // Within an exact threshold, the best solution cuts nothing: see settled().
    RAMIFY_INLINE bool within_reach(const prospect& ahead) {
        if ((!Deepening || ahead.dead || epsilon_of<value> > 0) && search_->cuts(ahead)) return false;
        if (!deepening() || ahead.dead || model::order::nearly_as_good(ahead.f, threshold_)) return true;
        beyond.add(ahead.f);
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
            how == outcome::refused ? postpone(child, g, depth, taken) : line.set(depth, taken);
        }
    }

    [[gnu::noinline, gnu::cold]] void postpone(const state& s, value g, std::uint32_t depth, choice taken) {
        ceiling_ = 0;
        work.stack.add(s, g, search_->model.judge(s, g), depth, taken);
    }

// In the swap, g++ 12 takes the content of an empty optional for uninitialised. The pragma reaches only inlined code.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
    // Children were postponed in the order in which they are to be searched, so the first must go on top.
    [[gnu::flatten]] void put_in_order(std::size_t first) {
        std::reverse(work.stack.begin() + first, work.stack.end());
        work.note_best(first);
    }
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

    Context* search_ = nullptr;
    std::uint32_t ceiling_ = 0;  // the depth at which to stop recursing; 0 while unwinding
    value threshold_{};
    bool defaults_ = true;
    bool probing_ = false;
    bool placed_ = false;  // the cursor is on the line of this work
    revisits<Context> revisits_;
    std::conditional_t<model::in_place, cursor<model>, no_cursor> cursor_;
};

}  // namespace ramify::detail
