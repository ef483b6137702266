// Keeps a session in its checkpoint: a heading that says whose it is, the answer so far, and the work to go on with.
#pragma once

#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/containers/memory_budget.hpp>
#include <ramify/detail/model/line_checks.hpp>
#include <ramify/detail/model/saving_check.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/platform/files.hpp>
#include <ramify/detail/run/search_state.hpp>
#include <ramify/options.hpp>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace ramify::detail {

struct checkpoint_heading {
    std::uint64_t driver = 0;
    std::uint64_t settings = 0;
    std::uint64_t prunings = 0;
    std::uint64_t identity = 0;
    std::uint64_t problem = 0;
    std::uint64_t instance = 0;

    // When version 1 was written, a bare value could be given as an incumbent. Now it is the cutoff.
    std::optional<std::uint64_t> problem_with_incumbent;

    static std::uint64_t digest_of(std::string_view text) {
        digest sum;
        sum.text(text);
        return sum.value();
    }

    [[gnu::cold, gnu::noinline]] void describe(std::string_view name, pruning_table table, std::string_view text) {
        digest of_table;
        for (const stats::pruning& each : table) {
            of_table.text(each.name);
            of_table(each.exact, each.on);
        }
        driver = digest_of(name);
        prunings = of_table.value();
        identity = digest_of(text);
    }

    [[gnu::cold, gnu::noinline]] void pass(archive& file) const {
        const auto expect = [&](std::uint64_t ours, const char* otherwise) {
            if (file.number(ours) != ours) fail(otherwise);
        };
        file.version = file.number(archive::newest_version);
        archive::require(file.version > 0);
        if (file.version > archive::newest_version) fail("was written by a newer release of ramify");
        expect(driver, "belongs to another driver");

        // Version 1 did not ask for an identity, so a file that was saved without one cannot be held to it.
        const std::uint64_t saved_identity = file.number(identity);
        if (saved_identity != identity && !(file.version == 1 && saved_identity == digest_of(""))) {
            fail("belongs to another problem: its identity differs");
        }

        expect(settings, "was written with other settings of the driver");
        expect(prunings, "was written with other prunings: name those that were on in `with`");
        const std::uint64_t saved_problem = file.number(problem);
        file.had_incumbent = file.version == 1 && saved_problem == problem_with_incumbent;
        if (saved_problem != problem && !file.had_incumbent) fail("belongs to another problem");
        if (file.version >= 2)
            expect(instance, "belongs to another problem: its instance differs, or a start or target");
    }
};

[[gnu::cold, gnu::noinline]] inline std::string about_checkpoint(const std::string& file, const char* what) {
    return std::string("checkpoint '").append(file).append("': ").append(what);
}

// How an engine is laid out in a checkpoint:
//
//   possible                           whether the model's types can be saved
//   describe(settings, digest&)        adds the settings that matter
//   save_line and load_line            for a solver; for another engine, answer and has_table. These pass what the
//                                      result shows, in a form that needs none of the work
//   work(archive&, engine&, context&)  what is needed to go on; it is loaded into an engine that has just started
template <class Engine>
struct engine_format;

// `Run` is a search_state.
template <class Run>
class checkpointer {
    using context_type = typename Run::context_type;
    using model = typename context_type::model_type;
    using engine = engine_format<typename Run::engine_type>;

    static constexpr bool possible = Savable<typename model::value> && engine::possible;
    static constexpr bool ends_only = ShowsEndsOnly<typename Run::engine_type>;

public:
    using lock = file_lock;

    explicit checkpointer(Run& run) : run_(&run) {}

    // Refuses what would fail later, locks the name, and loads the file if it is there and the search has yet to begin.
    // Returns whether there will be anything to save.
    [[gnu::cold]] bool open(const checkpoint& where, [[maybe_unused]] lock& held) {
        try {
            if (!(where.period.count() >= 0)) fail("the period must be zero or more");
            if constexpr (possible) {
                path_ = follow_links(where.file);
                held.take(path_);
                if (load(*run_, where)) return false;
                archive(path_).begin_saving();
                return true;
            } else {
                fail("the state, or a value, score, key or move, cannot be saved: give it save(out) and load(in)");
            }
        } catch (const error& cause) {
            throw error(about_checkpoint(where.file, cause.what()));
        }
    }

    // A failure is only noted, since the search and its answer are worth more than the file.
    [[gnu::cold]] void save([[maybe_unused]] const checkpoint& where) {
        if constexpr (possible) {
            Run& run = *run_;
            try {
                archive file(path_);
                file.begin_saving();
                heading_.pass(file);
                pass_search(file, run, run.phase == phase::finished);
                file.commit();
                note_own(file);
                run.result.stats.checkpoint_error.clear();
            } catch (const std::exception& cause) {
                run.result.stats.checkpoint_error = about_checkpoint(where.file, cause.what());
            }
        }
    }

    // Makes the heading. This and pass_search() are public for MPI, which keeps each shard in a file.
    const checkpoint_heading& describe(Run& run, const checkpoint& where, bool resuming) {
        context_type& search = run.search();
        const instance_digest instance = instance_digest::of(search.model);
        if (!instance.whole && where.identity.empty()) {
            fail(
                "needs an identity, such as the text of the input, because the library cannot see all of the "
                "problem's data: it has no instance, a lambda that captures, or pointers or private members in its "
                "instance, starts, targets or values");
        }

        digest settings;
        engine::describe(run.settings, settings);
        problem_digest<context_type> problem(search);
        problem.add_form();
        heading_.problem_with_incumbent.reset();
        if (resuming && search.model.cutoff() && search.model.incumbent() == nullptr) {
            problem_digest<context_type> before(search);
            before.add_form();
            before.add_sample(horizon::of(run.settings), true);
            heading_.problem_with_incumbent = before.result();
        }
        const sample<context_type> first = problem.add_sample(horizon::of(run.settings));
        if constexpr (!ends_only) {  // an engine that shows only the ends of lines saves no states
            refuse_addresses(search, first);
            if (!saved_as_bytes<model> && !resuming) check_round_trips(search, first);
        }

        heading_.describe(Run::spec::name, search.rules.counts.prunings, where.identity);
        heading_.settings = settings.value();
        heading_.problem = problem.result();
        heading_.instance = instance.value;
        return heading_;
    }

    // Returns whether the search has finished.
    [[gnu::cold, gnu::noinline]] static bool pass_search(archive& file, Run& run, bool finished) {
        context_type& search = run.search();
        file.start_count = search.model.start_count();
        file.sharded = model::sharded;
        finished = file.flag(finished);
        pass_counts(file, run);
        if constexpr (Run::solves) {
            pass_answer(file, run);
            if (finished) return true;
        } else {
            engine::answer(file, run.engine, run.settings);
            if (finished && !engine::has_table(run.settings)) return true;
        }
        const auto counts = search.rules.counts;
        try {
            const interruptible_scope scope(file.loading() ? &search.limits : nullptr);
            if (file.loading()) run.engine.start(search, run.settings);
            engine::work(file, run.engine, search);
            run.started = true;
        } catch (const interruption&) {  // the answer so far is still good
            if (!file.loading()) throw;
            finished = false;
        }
        search.rules.counts = counts;
        return finished;
    }

private:
    // A file whose work this search has in memory, and may therefore replace.
    struct own_file {
        std::string path;
        std::uint64_t checksum;
        bool operator==(const own_file&) const = default;
    };

    void note_own(const archive& file) {
        std::erase_if(own_, [&](const own_file& each) { return each.path == path_; });
        own_.push_back({path_, file.file_checksum()});
    }

    // Returns whether it has loaded a search that is finished.
    bool load(Run& run, const checkpoint& where) {
        archive file(path_);
        const bool found = file.begin_loading();
        if (run.phase == phase::fresh) own_.clear();
        describe(run, where, found);
        if (!found) return false;

        heading_.pass(file);
        if (run.started) {
            if (std::ranges::find(own_, own_file{path_, file.file_checksum()}) != own_.end()) return false;
            fail("holds work that this search has not loaded: give it the file from its first run on");
        }
        note_own(file);
        run.phase = phase::broken;  // stays so if the content is refused
        run.phase = pass_search(file, run, false) ? phase::finished : phase::paused;
        return run.phase == phase::finished;
    }

    static void pass_counts(archive& file, Run& run) {
        context_type& search = run.search();
        double seconds = run.seconds + search.limits.seconds();
        file(seconds, search.limits.expanded, search.rules.counts.generated);
        for (stats::pruning& each : search.rules.counts.prunings) file(each.hits);
        if (file.loading()) {
            run.seconds = seconds;
            run.loaded = true;
        }
    }

    // The line is played again, which also shows whether it is a solution of this problem.
    static void pass_answer(archive& file, Run& run) {
        context_type& search = run.search();
        if (!file.loading()) run.loaded_open = run.engine.open();
        file(run.loaded_open, search.rules.counts.lost, search.incumbent.closeness);
        const bool found = file.flag(search.incumbent.solutions_found > 0);
        if (!found && (search.incumbent.solution || file.had_incumbent)) return;  // the incumbent stands
        auto claimed = search.incumbent.solution.value_or(typename model::value{});
        if (found) file(claimed);
        auto& line = found ? run.result : run.result.closest;
        if (!file.loading()) return engine::save_line(file, run.engine, search, found ? best_line : closest_line);

        if (found) {
            search.incumbent.record(claimed);
            engine::load_line(file, search, [&](std::size_t length) {
                return solution_writer<context_type>(search, line, length, ends_only,
                                                     "belongs to another problem: its solution does not hold");
            });
            search.incumbent.allow_for_rounding(line.path.size());
        } else {
            engine::load_line(file, search,
                              [&](std::size_t length) { return line_writer<context_type>(line, length, ends_only); });
        }
        search.incumbent.is_new = {};
    }

    Run* run_;
    std::string path_;  // with links followed
    std::vector<own_file> own_;
    checkpoint_heading heading_;
};

}  // namespace ramify::detail
