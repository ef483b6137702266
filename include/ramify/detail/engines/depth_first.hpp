// Depth-first search of a branch, for branch_and_bound and ida_star.
//
// It recurses, because that is the fastest way. To pause, to note a solution, or when the recursion gets deep, it lets
// the recursion unwind, and puts each child that it meets on the way onto the branch's stack instead. Each of those
// later begins a recursion of its own. So one mechanism gives any depth, going on after a limit, and the dual bound.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ramify/detail/engines/cursor.hpp>
#include <ramify/detail/engines/depth_first/branch.hpp>
#include <ramify/detail/run/proof.hpp>
#include <utility>

namespace ramify::detail {

// If `Deepening`, it keeps under a threshold on value so far plus bound. Otherwise it does so only as a probe.
template <class Context, bool Deepening>
class depth_first_worker {
    using model = typename Context::model_type;
    using state = typename model::state;
    using value = typename model::value;
    using evaluation = typename model::evaluation;
    using open_state = typename branch<Context>::open_state;

    enum class outcome { done, postpone, unwinding };

public:
    branch<Context> work;
    value threshold{};
    typename model::best_value beyond;  // the best value so far plus bound that the threshold has cut in this pass
    std::uint64_t passes = 0;

    depth_first_worker(memory_budget& memory, marked_lines<Context>& marks)
        : work(memory), marks_(&marks), revisits_(memory, work.path), cursor_(memory) {}
    depth_first_worker(const depth_first_worker&) = delete;
    depth_first_worker& operator=(const depth_first_worker&) = delete;
    ~depth_first_worker() = default;

    // Goes on until the branch is done or the limits are due, as they are after each better solution.
    void run() {
        while (!work.done() && !search_->limits.due()) {
            make_room_below(work.depth());
            open_state next = work.pop();
            if (prunes_by_value && search_->incumbent.prunes(next.eval)) continue;
            const std::size_t first_child = work.stack.size();
            try {
                state& s = go_to(next);
                const auto mark = [&](line_kind kind) { marks_->mark(kind, work.steps, next.depth + 1); };
                if (!search_->incumbent.test_goal(s, next.g, next.eval, mark) || settled()) continue;
                if (search_below(s, next.g, next.depth) == outcome::postpone)
                    postpone(s, next.g, next.depth, next.taken);
                std::reverse(work.stack.begin() + first_child, work.stack.end());  // so that the first is on top
            } catch (const interruption&) {
                put_back(std::move(next), first_child);
                throw;
            }
        }
    }

private:
    // The recursion does not know the line that it is on. So a child that may have to be marked is postponed, and the
    // line is written down while unwinding.
    RAMIFY_INLINE outcome search_children(state& s, const value g, const std::uint32_t depth) {
        Context& search = *search_;
        if (depth >= ceiling_ || search.limits.due()) return outcome::postpone;
        if (!revisits_.enter(s, g)) return outcome::done;
        std::uint64_t pruned = 0;
        const auto reachable = [&](const evaluation& eval) RAMIFY_INLINE { return within_reach(search, eval, pruned); };
        expand(search, s, g, reachable,
               [&](state& child, const value& total, const choice<model>& taken) RAMIFY_INLINE {
                   const evaluation eval = search.model.evaluate(child, total);
                   if (!reachable(eval)) return;
                   const bool marked = search.incumbent.would_mark(child, total, eval);
                   const outcome below = marked ? outcome::postpone : search_below(child, total, depth + 1);
                   if (below == outcome::postpone) postpone(child, total, depth + 1, taken);
                   if (below == outcome::unwinding) write_step(depth + 1, taken);
               });
        search.rules.bound().hits += pruned;
        if (ceiling_ == 0) return outcome::unwinding;  // postponed children keep their ancestors on the path
        revisits_.leave();
        return outcome::done;
    }

    // Where states are light, a call of the model's hook would cost as much as the work in it.
    RAMIFY_FLATTEN outcome search_below(state& s, value g, std::uint32_t depth)
        requires(model::light_state)
    {
        return search_children(s, g, depth);
    }
    [[gnu::noinline]] outcome search_below(state& s, value g, std::uint32_t depth)
        requires(!model::light_state)
    {
        return search_children(s, g, depth);
    }

public:
    // Each worker of a search has its own `number`, which sets its stamps apart. A probe has a threshold.
    void start(Context& search, std::size_t table_size, std::size_t number, bool probe = false) {
        search_ = &search;
        probe_ = probe;
        stamps_ = std::uint64_t{number} << 52;
        placed_ = false;
        revisits_.start(search, table_size);
        work.clear();
    }

    [[nodiscard]] std::size_t table_size() const { return revisits_.table_size(); }

    void begin_pass(const value& next_threshold) {
        threshold = next_threshold;
        beyond = {};
        ++passes;
        revisits_.clear_table();
    }

    // Begins a pass at the starts.
    void begin_at_starts(value next_threshold) {
        work.clear();
        work.stack.make_room(search_->model.start_count());
        begin_pass(next_threshold);
        pruning_ = search_->incumbent.pruning();
        for (std::uint32_t i = search_->model.start_count(); i-- > 0;) {
            const state start = search_->model.start(i);
            if (within_reach(*search_, search_->model.evaluate(start, {}), search_->rules.bound().hits))
                postpone(start, {}, 0, {i});
        }
    }

    // When a pass is over: begins the next, whose threshold is the best that was cut. False if none is needed.
    bool deepen() {
        if (!deepening() || settled() || !search_->incumbent.primal.could_win(beyond)) return false;
        begin_at_starts(*beyond);
        return true;
    }

    // No solution is better than the threshold, so one that meets it is the last.
    [[nodiscard]] bool settled() const {
        return deepening() && !search_->incumbent.primal.may_be_beaten_from(threshold);
    }

    void exchange_work(branch<Context>& other) {
        work.swap(other);
        revisits_.path_changed();
        placed_ = false;
    }

private:
    static constexpr std::uint32_t recursion_limit = std::clamp<std::uint32_t>(16384 / sizeof(state), 2, 64);

    // Within an exact threshold, the incumbent prunes nothing: see settled().
    static constexpr bool prunes_by_value = !Deepening || epsilon_of<value> > 0;

    [[nodiscard]] bool deepening() const { return Deepening || RAMIFY_EXPECT(probe_, false); }

    RAMIFY_INLINE bool within_reach(Context& search, const evaluation& eval, std::uint64_t& pruned) {
        if (eval.dead ? search.incumbent.would_prune(eval) : prunes_by_value && !pruning_.beaten_by(eval.f))
            return ++pruned, false;
        if (!deepening() || eval.dead || model::order::nearly_as_good(eval.f, threshold)) return true;
        beyond.add(eval.f);
        return false;
    }

    // Calls visit(state& child, value so far, choice), with the one state if the model is searched in place.
    template <class Keep, class Visit>
    RAMIFY_INLINE static void expand(Context& search, state& s, const value& g, Keep keep, Visit visit) {
        if constexpr (model::in_place) {
            const auto take = [&](const value& total, const auto& how) RAMIFY_INLINE { visit(s, total, {0, how}); };
            search.expand_in_place(s, g, take, keep);
        } else {
            const auto take = [&](state&& child, const value& total, std::uint32_t ordinal)
                                  RAMIFY_INLINE { visit(child, total, {ordinal}); };
            search.expand(s, g, take, keep);
        }
    }

    // For a recursion from this depth. It can be interrupted.
    void make_room_below(std::uint32_t depth) {
        pruning_ = search_->incumbent.pruning();
        ceiling_ = depth + recursion_limit;
        require_ids(ceiling_);
        work.steps.fill_to(ceiling_ + 1);
        revisits_.rewind(depth, ceiling_);
    }

    [[gnu::noinline]] void write_step(std::uint32_t depth, choice<model> taken) {
        work.steps[depth] = {std::move(taken), ++stamps_};
    }

    // Makes an open state the end of the line.
    state& go_to(open_state& next) {
        write_step(next.depth, next.taken);
        if constexpr (model::in_place) {
            const model& hooks = search_->model;
            if (!std::exchange(placed_, true) || next.depth == 0)
                cursor_.begin_at(hooks.start(work.steps[0].taken.ordinal));
            while (cursor_.depth() >= next.depth && next.depth > 0) cursor_.back(hooks);
            // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
            while (cursor_.depth() < next.depth) cursor_.forward(hooks, *work.steps[cursor_.depth() + 1].taken.how);
            return cursor_.here();
        } else {
            return next.state;
        }
    }

    [[gnu::noinline, gnu::cold]] void postpone(std::conditional_t<model::small_state, state, const state&> s, value g,
                                               std::uint32_t depth, choice<model> taken) {
        ceiling_ = 0;
        work.stack.add(s, g, search_->model.evaluate(s, g), depth, taken);
    }

    // After an interruption, all below this state will be searched again. The table may say that some of it has been.
    void put_back(open_state&& next, std::size_t first_child) {
        work.stack.truncate(first_child);
        work.stack.push(std::move(next));
        revisits_.clear_table();
        revisits_.path_changed();
        placed_ = false;
    }

    Context* search_ = nullptr;
    marked_lines<Context>* marks_;
    std::uint64_t stamps_ = 0;
    std::uint32_t ceiling_ = 0;    // the depth at which to stop recursing; 0 while unwinding
    primal_bound<model> pruning_;  // the incumbent cannot change within a recursion
    bool probe_ = false;
    bool placed_ = false;  // the cursor is on the line of this work
    revisits<Context> revisits_;
    [[no_unique_address]] only_if<model::in_place, cursor<model>> cursor_;
};

}  // namespace ramify::detail
