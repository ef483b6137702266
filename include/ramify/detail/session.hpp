// Runs a driver's engine under the options, and turns what it found into a result. An engine has:
//
//   engine(meter&)            holds no memory yet
//   start(context&, settings) forgets the last search, keeping its memory, and takes in the starts
//   advance()                 works until the budget is due (false) or nothing is left to do (true); after a pause
//                             or out_of_memory it can be called again
//   open()                    the best value so far plus bound among the states that it has not dealt with
//   length(mark)              how many states are on the line that it marked
//   play(mark, line_visitor&) plays that line
//
// One that can use threads has hire(), which is called before advance() whenever there may be more than one.
// An engine that does not look for solutions has a `result_type`, report and keep_alive instead of the last three.
// review.hpp uses play_latest(line_visitor&) and seconds_to_free() where an engine has them.
#pragma once

#include <ramify/detail/context.hpp>
#include <ramify/detail/incumbent_check.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/replay.hpp>
#include <ramify/detail/review.hpp>
#include <ramify/detail/storage/memory.hpp>
#include <ramify/options.hpp>
#include <ramify/result.hpp>

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace ramify::detail {

template <class Engine, class Problem>
struct result_of_engine : std::type_identity<typename Problem::result_type> {};
template <class Engine, class Problem>
    requires requires { typename Engine::result_type; }
struct result_of_engine<Engine, Problem> : std::type_identity<typename Engine::result_type> {};

// A Spec that can be saved has a `keeper` (see checkpoint/keeper.hpp).
template <class Spec, class Session>
struct keeper_of : std::type_identity<nothing<>> {
    using lock = nothing<>;
};
template <class Spec, class Session>
    requires Spec::saves
struct keeper_of<Spec, Session> : std::type_identity<typename Spec::template keeper<Session>> {
    using lock = typename Spec::lock;
};

template <class Spec, class Problem>
class session {
    using context_type = context<Problem>;
    using model = typename context_type::model_type;
    using value = typename model::value;
    using engine_type = typename Spec::template engine<context_type>;

public:
    using settings_type = typename Spec::settings;
    using result_type = typename result_of_engine<engine_type, Problem>::type;
    using callback = std::function<void(const result_type&)>;
    static constexpr bool solves = std::same_as<result_type, typename Problem::result_type>;

    session(Problem problem, settings_type settings) : settings_(std::move(settings)) { reset(std::move(problem)); }

    void reset(Problem problem) {
        phase_ = phase::broken;
        if constexpr (!solves) engine_.disown_results();
        context_.emplace(std::move(problem), memory_);
        reviews_ = reviews<context_type>(memory_);
        memory_.forget_peak();
        seconds_ = 0;
        phase_ = phase::fresh;
    }

    [[nodiscard]] const Problem* problem() const { return context_ ? &context_->model.problem() : nullptr; }
    settings_type& settings() { return settings_; }

    // Says that the session will be destroyed right after its next run, which must leave time for that.
    void last_run() { last_run_ = true; }

    // Without `HasOptions` they must be the default ones, and the code for the others is not compiled.
    template <bool HasOptions = true>
    result_type& run([[maybe_unused]] const options& chosen, [[maybe_unused]] const callback& on_better) {
#ifndef RAMIFY_DETAIL_NO_ENGINES  // defined to lint a caller, which is quicker without them
        prepare<HasOptions>(chosen);
        const std::uint64_t known = search().solutions_found;
        [[maybe_unused]] only_if<HasOptions && saves, lock_type> lock;
        if constexpr (HasOptions) saving_ = !chosen.checkpoint.file.empty() && open_checkpoint(chosen, lock);
        search().pause_on_solution = on_better || chosen.gap > 0 || (solves && std::floating_point<value>);
        const phase before = std::exchange(phase_, phase::broken);  // stays so if a hook throws
        announce(known, on_better);
        phase_ = before == phase::finished ? before : work<HasOptions>(chosen, on_better);
        if constexpr (HasOptions) save(chosen);
        try {
            write_result();  // which calls hooks too
        } catch (...) {
            phase_ = phase::broken;
            throw;
        }
#endif
        return result_;
    }

    result_type take_result() { return std::move(result_); }

    // The same, for a session that is not needed any more, except by a table that looks into it.
    static result_type take_result(std::unique_ptr<session> self) {
        result_type taken = self->take_result();
        if constexpr (!solves) engine_type::keep_alive(taken, std::move(self));
        return taken;
    }

private:
    enum class phase { fresh, paused, finished, broken };

    using keeper_type = typename keeper_of<Spec, session>::type;
    using lock_type = typename keeper_of<Spec, session>::lock;
    friend keeper_type;
    static constexpr std::string_view name = Spec::name;
#ifndef RAMIFY_NO_THREADS
    static constexpr bool parallel = requires(engine_type& engine) { engine.hire(); };
#else
    static constexpr bool parallel = false;
#endif
    static constexpr bool ends_only = requires { requires engine_type::ends_only; };  // of a path
    static constexpr bool saves = !std::same_as<keeper_type, nothing<>>;

    context_type& search() { return *context_; }  // NOLINT(bugprone-unchecked-optional-access)

    template <bool HasOptions>
    void prepare(const options& chosen) {
        if (phase_ == phase::broken) fail("this search ended in an exception: reset it first");
        if (chosen.gap > 0 && !Number<value>) fail("a gap needs values that are numbers");
        memory_.begin(chosen.memory_limit);
        begin_budget(chosen);
        result_.stats.checkpoint_error.clear();
        if (phase_ == phase::fresh) {
            if constexpr (HasOptions || model::rule_facts::count > 0)
                set_switches(search().rules.counts.prunings, chosen, rules_off_by_default<Spec, model>);
            started_ = recalled_ = false;
            if (keys_must_meet()) reviews_.check_keys(search(), horizon::of(settings_));
            if constexpr (solves) begin_result();
        } else if constexpr (HasOptions) {
            check_switches(search().rules.counts.prunings, chosen);
        }
    }

    // Where two equal keys that are taken for different would change the answer, and not only cost time.
    bool keys_must_meet() {
        if constexpr (solves && model::has_targets) {
            return model::has_predecessors || !search().model.has_few_targets();
        } else {
            return !solves;
        }
    }

    void begin_budget(const options& chosen) {
        search().budget.begin(chosen);
        if constexpr (may_own_memory<model>) search().budget.watch_process(memory_);
    }

    // The limits count from when the file has been read, so that short runs get on however large it is.
    [[gnu::cold]] bool open_checkpoint([[maybe_unused]] const options& chosen, [[maybe_unused]] auto& lock) {
        if constexpr (saves) {
            const options untimed{.threads = chosen.threads, .stop = chosen.stop};
            begin_budget(untimed);
            const bool wanted = keeper_.open(*this, chosen.checkpoint, lock);
            begin_budget(chosen);
            if (wanted) search().budget.wake_after(chosen.checkpoint.period.count());
            return wanted;
        } else {
            fail("only bfs, explore, dijkstra, astar and anytime_beam can keep a checkpoint");
        }
    }

    void save([[maybe_unused]] const options& chosen) {
        if constexpr (saves) {
            if (saving_ && started_) keeper_.save(*this, chosen.checkpoint, phase_ == phase::finished);
        }
    }

    // Tells the callback if there are more solutions than were `known`, and returns whether there are.
    bool announce(std::uint64_t known, const callback& on_better) {
        const bool improved = search().solutions_found > known;
        if (improved && on_better) {
            write_result();
            on_better(result_);
        }
        return improved;
    }

    template <bool HasOptions>
    phase work([[maybe_unused]] const options& chosen, const callback& on_better) {
        for (;; search().budget.resume()) {
            const std::uint64_t known = search().solutions_found;
            const bool finished = advance<HasOptions>();
            [[maybe_unused]] const bool improved = announce(known, on_better);
            if (finished) return phase::finished;
            if constexpr (HasOptions) {
                if (!search().budget.reason()) look(chosen, improved);
                if (!search().budget.reason() && search().budget.woken()) save(chosen);
            }
            if (search().budget.reason()) return phase::paused;
        }
    }

    template <bool HasOptions>
    bool advance() {
        try {
            if (!started_ && recalled_) {  // loading was cut short
                if (!saving_) fail("this search was stopped while it loaded a checkpoint: give it the file again");
                if (!search().budget.out_of_time()) search().budget.stop(stopped::memory_limit);
                return false;
            }
            if (!started_) engine_.start(search(), settings_);
            started_ = true;
#ifndef RAMIFY_NO_THREADS
            if constexpr (HasOptions && parallel) {
                if (search().budget.threads() > 1) engine_.hire();
            }
#endif
            const std::uint64_t known = search().solutions_found;
            reviews_.schedule(search().budget);
            const bool finished = engine_.advance();
            if (search().solutions_found > known) reviews_.allow_for_rounding(search(), engine_);
            if (!finished) reviews_.run(search(), engine_, horizon::of(settings_), last_run_);
            return finished;
        } catch (const out_of_memory&) {
            search().budget.stop(stopped::memory_limit);
            return false;
        } catch (const interruption&) {
            return false;
        }
    }

    void look(const options& chosen, bool improved) {
        budget& limits = search().budget;
        if (limits.report_due()) {
            chosen.progress({limits.expanded, search().rules.counts.generated, memory_.used(),
                             seconds_ + limits.seconds(), to_double(search().solution), to_double(proof().bound)});
        }
        if ((limits.gap_due() || improved) && chosen.gap > 0) {
            const auto best = to_double(search().solution);
            const auto bound = to_double(proof().bound);
            if (best && bound && std::abs(*best - *bound) <= chosen.gap * std::abs(*best)) limits.stop(stopped::gap);
        }
    }

    struct verdict {
        std::optional<value> bound;
        bool proved = false;
    };

    // The one rule behind every proof: could anything still open, or lost, beat the best solution?
    verdict proof() {
        if constexpr (solves) {
            auto open = started_ ? engine_.open() : recalled_ ? recalled_open_ : open_at_starts();
            open.add(search().rules.counts.lost);
            if (!open || !search().could_win(*open)) return {search().solution, true};
            if (model::limited) return {*open};
        }
        return {};
    }

    typename model::best_value open_at_starts() {
        typename model::best_value open;
        for (std::uint32_t i = 0; i < search().model.start_count(); ++i) {
            const auto ahead = search().model.judge(search().model.start(i), value{});
            if (!ahead.dead) open.add(ahead.f);
        }
        return open;
    }

    static void clear(typename context_type::line_type& line) {
        line.path.clear();
        line.moves.clear();
    }

    void begin_result() {
        clear(result_);
        if (const auto* known = search().model.incumbent(); known != nullptr && search().solution) {
            incumbent_check<model>::run(search().model);
            result_.path = known->path;
            result_.moves = known->moves;
        }
    }

    void write_result() {
        if constexpr (solves) {
            write_solution();
        } else {
            if constexpr (saves) {
                engine_.report(result_, started_, recalled_);
            } else {
                engine_.report(result_, started_);
            }
            result_.stopped = search().budget.reason().value_or(stopped::finished);
        }
        const auto& counts = search().rules.counts;
        result_.stats.expanded = search().budget.expanded;
        result_.stats.generated = counts.generated;
        result_.stats.prunings.assign(counts.prunings.begin(), counts.prunings.end());
        result_.stats.peak_bytes = memory_.peak();
        if constexpr (parallel) result_.stats.threads = search().budget.threads();
        result_.stats.hooks = model::hook_names;
        result_.stats.seconds = seconds_ + search().budget.seconds();
        if (phase_ != phase::broken) seconds_ = result_.stats.seconds;
    }

    void write_solution() {
        write_lines();
        const verdict found = proof();
        result_.value = search().solution;
        result_.bound = found.bound;
        if (found.proved) {
            result_.status = result_.value ? status::optimal : status::infeasible;
        } else {
            result_.status = result_.value ? status::feasible : status::unknown;
        }
        const bool finished = found.proved || phase_ == phase::finished;
        result_.stopped = finished ? stopped::finished : search().budget.reason().value_or(stopped::finished);
    }

    void write_lines() {
        if (!search().solution) {
            if (!started_) {
                if (!recalled_) clear(result_.closest);
            } else if (std::exchange(search().closest_is_new, false)) {
                line_writer<context_type> writer(result_.closest, engine_.length(context_type::closest), ends_only);
                engine_.play(context_type::closest, writer);
            }
            return;
        }
        clear(result_.closest);
        if (!std::exchange(search().solution_is_new, false)) return;
        solution_writer<context_type> writer(search(), result_, engine_.length(context_type::best), ends_only);
        engine_.play(context_type::best, writer);
    }

    meter memory_;
    std::optional<context_type> context_;  // optional only because lambdas cannot be assigned
    engine_type engine_{memory_};
    settings_type settings_;
    result_type result_;
    double seconds_ = 0;
    phase phase_ = phase::fresh;
    reviews<context_type> reviews_{memory_};
    bool last_run_ = false;
    bool started_ = false;

    bool saving_ = false;
    bool recalled_ = false;  // the answer has been loaded; unless `started_`, the work has not
    typename model::best_value recalled_open_;
    [[no_unique_address]] keeper_type keeper_;
};

}  // namespace ramify::detail
