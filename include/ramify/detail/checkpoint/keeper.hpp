// Keeps a session in its checkpoint: a heading that says whose it is, the answer so far, and the work to go on with.
#pragma once

#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/storage/memory.hpp>
#include <ramify/options.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

namespace ramify::detail {

struct checkpoint_heading {
    static constexpr std::uint64_t version = 1;

    std::uint64_t driver = 0;
    std::uint64_t settings = 0;
    std::uint64_t prunings = 0;
    std::uint64_t identity = 0;
    std::uint64_t problem = 0;

    [[gnu::cold, gnu::noinline]] void describe(std::string_view name, pruning_table table, std::string_view text) {
        stable_digest of_name;
        stable_digest of_table;
        stable_digest of_text;
        of_name.text(name);
        of_text.text(text);
        for (const stats::pruning& each : table) {
            of_table.text(each.name);
            of_table(each.exact, each.on);
        }
        driver = of_name.value();
        prunings = of_table.value();
        identity = of_text.value();
    }

    [[gnu::cold, gnu::noinline]] void pass(archive& file) const {
        const auto expect = [&](std::uint64_t ours, const char* otherwise) {
            if (file.number(ours) != ours) fail(otherwise);
        };
        expect(version, "was written by a newer release of ramify");
        expect(driver, "belongs to another driver");
        expect(identity, "belongs to another problem: its identity differs");
        expect(settings, "was written with other settings of the driver");
        expect(prunings, "was written with other prunings");
        expect(problem, "belongs to another problem");
    }
};

[[gnu::cold, gnu::noinline]] inline std::string about_checkpoint(const std::string& file, const char* what) {
    return std::string("checkpoint '").append(file).append("': ").append(what);
}

template <class Session>
class keeper {
    using context_type = typename Session::context_type;
    using model = typename context_type::model_type;
    using engine = stored<typename Session::engine_type>;
    using phase = typename Session::phase;

    static constexpr bool possible = Savable<typename model::value> && engine::possible;

public:
    // Refuses what would fail later, and loads the file if it is there and the search has yet to begin.
    // Returns whether there will be anything to save.
    bool open(Session& run, const checkpoint& where) { return open_file(heading_, run, where); }

    // A failure is only noted, since the search and its answer are worth more than the file.
    void save([[maybe_unused]] Session& run, [[maybe_unused]] const checkpoint& where, [[maybe_unused]] bool finished) {
        if constexpr (possible) save_file(heading_, run, where, finished);
    }

private:
    [[gnu::cold]] static bool open_file([[maybe_unused]] checkpoint_heading& heading, [[maybe_unused]] Session& run,
                                        const checkpoint& where) {
        try {
            if (!(where.period.count() >= 0)) fail("the period must be zero or more");
            if constexpr (possible) {
                if (load(heading, run, where)) return false;
                archive(where.file).begin_saving();
                return true;
            } else {
                fail("the state, or a value, score, key or move, cannot be saved: give it save(out) and load(in)");
            }
        } catch (const error& cause) {
            throw error(about_checkpoint(where.file, cause.what()));
        }
    }

    [[gnu::cold]] static void save_file(const checkpoint_heading& heading, Session& run, const checkpoint& where,
                                        bool finished) {
        budget& limits = run.search().budget;
        const double began = limits.seconds();
        try {
            archive file(where.file);
            file.begin_saving();
            heading.pass(file);
            pass_search(file, run, finished);
            file.commit();
            run.result_.stats.checkpoint_error.clear();
        } catch (const std::exception& cause) {
            run.result_.stats.checkpoint_error = about_checkpoint(where.file, cause.what());
        }
        limits.wake_after(std::max(where.period.count(), limits.seconds() - began));  // half the time at most
    }

    // Returns whether it has loaded a search that is finished.
    static bool load(checkpoint_heading& heading, Session& run, const checkpoint& where) {
        archive file(where.file);
        const bool found = file.begin_loading();
        stable_digest settings;
        const horizon within = engine::describe(run.settings_, settings);
        heading.describe(Session::name, run.search().rules.counts.prunings, where.identity);
        heading.settings = settings.value();
        heading.problem = problem_digest<context_type>::of(run.search(), within);
        if (found) heading.pass(file);
        if (!found || run.started_) return false;
        run.phase_ = phase::broken;  // stays so if the content is refused
        run.phase_ = pass_search(file, run, false) ? phase::finished : phase::paused;
        return run.phase_ == phase::finished;
    }

    // Returns whether the search has finished.
    [[gnu::cold, gnu::noinline]] static bool pass_search(archive& file, Session& run, bool finished) {
        context_type& search = run.search();
        file.start_count = search.model.start_count();
        finished = file.flag(finished);
        pass_counts(file, run);
        if constexpr (Session::solves) {
            pass_answer(file, run);
            if (finished) return true;
        } else {
            engine::answer(file, run.engine_, run.settings_);
            if (finished && !engine::has_table(run.settings_)) return true;
        }
        const auto counts = search.rules.counts;
        file.limits = &search.budget;
        try {
            if (file.loading()) run.engine_.start(search, run.settings_);
            engine::work(file, run.engine_);
            run.started_ = true;
        } catch (const out_of_memory&) {  // the answer so far is still good
            finished = false;
        } catch (const interruption&) {
            finished = false;
        }
        search.rules.counts = counts;
        return finished;
    }

    static void pass_counts(archive& file, Session& run) {
        context_type& search = run.search();
        double seconds = run.seconds_ + search.budget.seconds();
        file(seconds, search.budget.expanded, search.rules.counts.generated);
        for (stats::pruning& each : search.rules.counts.prunings) file(each.hits);
        if (file.loading()) {
            run.seconds_ = seconds;
            run.recalled_ = true;
        }
    }

    // The line is played again, which also shows whether it is a solution of this problem.
    static void pass_answer(archive& file, Session& run) {
        context_type& search = run.search();
        if (!file.loading()) run.recalled_open_ = run.engine_.open();
        file(run.recalled_open_, search.rules.counts.lost, search.promise_);
        const bool found = file.flag(search.solutions_found > 0);
        if (!found && search.solution) return;  // the incumbent stands
        auto claimed = search.solution.value_or(typename model::value{});
        if (found) file(claimed);
        auto& line = found ? run.result_ : run.result_.closest;
        const auto mark = found ? context_type::best : context_type::closest;
        if (!file.loading()) return engine::save_line(file, run.engine_, mark);

        if (found) search.record(claimed);
        const auto replayed = engine::load_line(file, search, line);
        search.solution_is_new = search.closest_is_new = false;
        if (!found) return;
        const bool short_of = std::integral<typename model::value> && model::order::better(claimed, replayed);
        if (short_of || !ends_at_goal(search.model, line))
            fail("belongs to another problem: its solution does not hold");
    }

    static bool ends_at_goal([[maybe_unused]] const model& hooks, [[maybe_unused]] const auto& line) {
        if constexpr (model::has_goal && !model::move_only) {
            return hooks.goal(model::begin_at(line.path.back()));
        } else {
            return true;
        }
    }

    checkpoint_heading heading_;
};

// What a driver's Spec derives from if it can be saved.
struct checkpointed {
    static constexpr bool saves = true;
    template <class Session>
    using keeper = detail::keeper<Session>;
};

}  // namespace ramify::detail
