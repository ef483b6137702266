// Runs an engine under the options. The engine works until its limits are due; then the session reports progress and
// better solutions, looks at the gap, saves a checkpoint, and either stops or lets the engine go on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/run/search_state.hpp>
#include <ramify/options.hpp>
#include <utility>

namespace ramify::detail {

template <class Spec, class Problem>
class session {
    using state_type = search_state<Spec, Problem>;
    using model = typename state_type::model_type;

public:
    using result_type = typename state_type::result_type;
    using callback = std::function<void(const result_type&)>;

    static constexpr bool solves = state_type::solves;

    session(Problem problem, typename Spec::settings settings) : run_(std::move(settings)) {
        reset(std::move(problem));
    }

    void reset(Problem problem) {
        run_.phase = phase::broken;
        executor_.reset();
        if constexpr (!solves) run_.engine.disown_results();
        run_.current.emplace(std::move(problem), run_.memory, run_.engine);
        run_.memory.forget_peak();
        run_.seconds = 0;
        run_.started = run_.loaded = false;
        run_.phase = phase::fresh;
        next_gap_check_ = 0;
    }

    // Null if the last reset ended in an exception.
    [[nodiscard]] const Problem* problem() const { return run_.current ? &run_.current->model.problem() : nullptr; }
    typename Spec::settings& settings() { return run_.settings; }

    // Without `HasOptions` they must be the default ones, and the code for the others is not compiled.
    // If `last`, the session will be destroyed right afterwards, and the run leaves time for that.
    template <bool HasOptions = true>
    result_type& run(const options& chosen, const callback& on_better, bool last = false) {
        prepare<HasOptions>(chosen);
        search().limits.last_run = last;
        const std::uint64_t known = search().incumbent.solutions_found;
        [[maybe_unused]] only_if<HasOptions, typename checkpointer::lock> lock;
        if constexpr (HasOptions) saving_ = !chosen.checkpoint.file.empty() && open_checkpoint(chosen, lock);
        run_.current->review.begin_run();

        const phase before = std::exchange(run_.phase, phase::broken);  // stays so if a hook throws
        announce(known, on_better);
        run_.phase = before == phase::finished ? before : work<HasOptions>(chosen, on_better);
        if constexpr (HasOptions) save(chosen);
        try {
            run_.write_result();  // which calls hooks too
        } catch (...) {
            run_.phase = phase::broken;
            throw;
        }
        run_.seconds = run_.result.stats.seconds;
        return run_.result;
    }

    result_type take_result() { return std::move(run_.result); }

    // The same, for a session that is not needed any more, except by a table that looks into it.
    static result_type take_result(std::unique_ptr<session> self) {
        result_type taken = self->take_result();
        if constexpr (!solves) state_type::engine_type::keep_alive(taken, std::move(self));
        return taken;
    }

private:
    using checkpointer = typename Spec::template checkpointer<state_type>;
    using parallel = typename Spec::template parallel<typename state_type::engine_type>;

    auto& search() { return run_.search(); }

    template <bool HasOptions>
    void prepare(const options& chosen) {
        if (run_.phase == phase::broken) fail("this search ended in an exception: reset it first");
        if constexpr (HasOptions) check_options<model>(chosen);
        run_.memory.begin(chosen.memory_limit);
        begin_limits(chosen);
        run_.result.stats.checkpoint_error.clear();
        run_.result.stats.threads = std::is_void_v<parallel> ? 1 : search().limits.threads();
        if (run_.phase != phase::fresh) {
            if constexpr (HasOptions) check_switches(search().rules.counts.prunings, chosen);
            return;
        }

        if constexpr (HasOptions || model::rule_facts::count > 0) search().rules.set_switches(chosen, Spec::rules_on);
        if (keys_must_meet()) run_.current->review.check_keys(horizon::of(run_.settings));
        if constexpr (solves) run_.take_incumbent();
    }

    void begin_limits(const options& chosen) {
        search().limits.begin(chosen);
        if constexpr (model::owns_memory) search().limits.watch_process(run_.memory);
    }

    // Whether two equal keys that are taken for different would change the answer, and not only cost time.
    bool keys_must_meet() {
        if constexpr (solves && model::has_targets) {
            return model::has_predecessors || !search().model.has_few_targets();
        } else {
            return !solves;
        }
    }

    // The limits count from when the file has been read, so that short runs get on however large it is.
    [[gnu::cold]] bool open_checkpoint(const options& chosen, typename checkpointer::lock& lock) {
        const options untimed{.threads = chosen.threads, .stop = chosen.stop};
        begin_limits(untimed);
        const bool wanted = checkpointer_.open(chosen.checkpoint, lock);
        begin_limits(chosen);
        next_save_ = chosen.checkpoint.period.count();
        return wanted;
    }

    // Saving takes half of the time at most.
    void save(const options& chosen) {
        if (!saving_ || !run_.started) return;
        const double began = search().limits.seconds();
        checkpointer_.save(chosen.checkpoint);
        const double now = search().limits.seconds();
        next_save_ = now + std::max(chosen.checkpoint.period.count(), now - began);
    }

    // Tells the callback if there are more solutions than were `known`, and returns whether there are.
    bool announce(std::uint64_t known, const callback& on_better) {
        const bool improved = search().incumbent.solutions_found > known;
        if (improved && on_better) {
            run_.write_result();
            on_better(run_.result);
        }
        return improved;
    }

    template <bool HasOptions>
    phase work([[maybe_unused]] const options& chosen, const callback& on_better) {
        limits& run = search().limits;
        if constexpr (requires { run_.engine.will_change(); }) run_.engine.will_change();
        for (progress_timer timer;; run.resume()) {
            if constexpr (HasOptions) {
                timer.schedule(run, chosen);
                if (chosen.gap > 0) run.pause_at(next_gap_check_);
                if (saving_) run.pause_at_time(next_save_);
            }
            const std::uint64_t known = search().incumbent.solutions_found;
            const bool finished = advance<HasOptions>();
            [[maybe_unused]] const bool improved = announce(known, on_better);
            if (finished) return phase::finished;
            if constexpr (HasOptions) {
                if (!run.reason() && timer.due(run, chosen)) report_progress(chosen);
                if (!run.reason() && chosen.gap > 0) check_gap(chosen.gap, improved);
                if (!run.reason() && run.last_reading() >= next_save_) save(chosen);
            }
            if (run.reason()) return phase::paused;
        }
    }

    template <bool HasOptions>
    bool advance() {
        limits& run = search().limits;
        auto& review = run_.current->review;
        try {
            const std::uint64_t known = search().incumbent.solutions_found;
            if (!run_.started) start();
            if constexpr (HasOptions && !std::is_void_v<parallel>) {
                if (run.threads() > 1 && !executor_) executor_ = make_own<parallel>(run_.engine, Spec::sharing);
            }
            review.schedule();
            const interruptible_scope scope(&run);
            const bool finished = executor_ ? executor_->advance() : run_.engine.advance();
            if (search().incumbent.solutions_found > known) review.allow_for_rounding();
            finished ? executor_.reset() : review.run(horizon::of(run_.settings));
            return finished;
        } catch (const out_of_memory&) {
            run.stop(stopped::memory_limit);
        } catch (const interruption&) {
            run.reached();  // so that it has the reason too, if a worker found it
        }
        return false;
    }

    // Taking in the starts is never interrupted, so that every result has a bound.
    void start() {
        if (run_.loaded) {  // but its work was not, for lack of time or of memory
            if (!saving_) fail("this search was stopped while it loaded a checkpoint: give it the file again");
            search().limits.poll(true);
            throw out_of_memory{};
        }
        const interruptible_scope scope(nullptr);
        run_.engine.start(search(), run_.settings);
        run_.started = true;
    }

    void report_progress(const options& chosen) {
        chosen.progress({search().limits.expanded, search().rules.counts.generated, run_.memory.used(),
                         run_.seconds + search().limits.seconds(), to_double(search().incumbent.solution),
                         to_double(run_.prove().bound)});
    }

    // It goes by expansions and not by the clock, so that a run repeats exactly.
    void check_gap(double gap, bool improved) {
        const std::uint64_t expanded = search().limits.expanded;
        if (expanded >= next_gap_check_) {
            next_gap_check_ = expanded + std::clamp<std::uint64_t>(expanded / 16, 1, 4096);
        } else if (!improved) {
            return;
        }
        const auto& solution = search().incumbent.solution;
        if (solution && run_.prove().within_gap(solution, gap)) search().limits.stop(stopped::gap);
    }

    state_type run_;
    std::unique_ptr<executor> executor_;
    [[no_unique_address]] checkpointer checkpointer_{run_};
    std::uint64_t next_gap_check_ = 0;
    double next_save_ = unbounded;
    bool saving_ = false;
};

}  // namespace ramify::detail
