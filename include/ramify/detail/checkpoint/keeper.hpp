// Keeps a session in its checkpoint: a heading that says whose it is, the answer so far, and the work to go on with.
#pragma once

#include <ramify/detail/checkpoint/archive.hpp>
#include <ramify/detail/checkpoint/file_lock.hpp>
#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/line_checks.hpp>
#include <ramify/detail/model/saving_check.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/detail/storage/memory.hpp>
#include <ramify/options.hpp>
#include <vector>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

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

    [[gnu::cold, gnu::noinline]] void describe(std::string_view name, pruning_table table, std::string_view text) {
        digest of_name;
        digest of_table;
        digest of_text;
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
        file.version = file.number(archive::newest_version);
        archive::require(file.version > 0);
        if (file.version > archive::newest_version) fail("was written by a newer release of ramify");
        expect(driver, "belongs to another driver");

        // Version 1 did not ask for an identity, so a file that was saved without one cannot be held to it.
        digest of_none;
        of_none.text("");
        const std::uint64_t saved_identity = file.number(identity);
        if (saved_identity != identity && !(file.version == 1 && saved_identity == of_none.value())) {
            fail("belongs to another problem: its identity differs");
        }

        expect(settings, "was written with other settings of the driver");
        expect(prunings, "was written with other prunings: name those that were on in `with`");
        const std::uint64_t saved_problem = file.number(problem);
        file.had_incumbent = file.version == 1 && saved_problem == problem_with_incumbent;
        if (saved_problem != problem && !file.had_incumbent) fail("belongs to another problem");
        if (file.version >= 2) expect(instance, "belongs to another problem: its instance differs");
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
    // Refuses what would fail later, locks the name, and loads the file if it is there and the search has yet to begin.
    // Returns whether there will be anything to save.
    [[gnu::cold]] bool open([[maybe_unused]] Session& run, const checkpoint& where, [[maybe_unused]] file_lock& lock) {
        try {
            if (!(where.period.count() >= 0)) fail("the period must be zero or more");
            if constexpr (possible) {
                path_ = follow_links(where.file);
                lock.take(path_);
                if (load(run, where)) return false;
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
    [[gnu::cold]] void save([[maybe_unused]] Session& run, [[maybe_unused]] const checkpoint& where,
                            [[maybe_unused]] bool finished) {
        if constexpr (possible) {
            budget& limits = run.search().budget;
            const double began = limits.seconds();
            try {
                archive file(path_);
                file.begin_saving();
                heading_.pass(file);
                pass_search(file, run, finished);
                file.commit();
                note_own(file);
                run.result_.stats.checkpoint_error.clear();
            } catch (const std::exception& cause) {
                run.result_.stats.checkpoint_error = about_checkpoint(where.file, cause.what());
            }
            limits.wake_after(std::max(where.period.count(), limits.seconds() - began));  // half the time at most
        }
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
    bool load(Session& run, const checkpoint& where) {
        archive file(path_);
        const bool found = file.begin_loading();
        if (run.phase_ == phase::fresh) own_.clear();
        describe(run, where, found);
        if (!found) return false;

        heading_.pass(file);
        if (run.started_) {
            if (std::ranges::find(own_, own_file{path_, file.file_checksum()}) != own_.end()) return false;
            fail("holds work that this search has not loaded: give it the file from its first run on");
        }
        note_own(file);
        run.phase_ = phase::broken;  // stays so if the content is refused
        run.phase_ = pass_search(file, run, false) ? phase::finished : phase::paused;
        return run.phase_ == phase::finished;
    }

    void describe(Session& run, const checkpoint& where, bool resuming) {
        context_type& search = run.search();
        const instance_digest instance = instance_digest::of(search.model);
        if (!instance.whole && where.identity.empty()) {
            fail(
                "needs an identity, such as the text of the input, because the library cannot see all of the "
                "problem's data: it has no instance, an instance with pointers or private members, or a lambda that "
                "captures");
        }

        digest settings;
        engine::describe(run.settings_, settings);
        problem_digest<context_type> problem(search);
        problem.add_form();
        heading_.problem_with_incumbent.reset();
        if (resuming && search.model.cutoff() && search.model.incumbent() == nullptr) {
            problem_digest<context_type> before(search);
            before.add_form();
            before.add_sample(horizon::of(run.settings_), true);
            heading_.problem_with_incumbent = before.result();
        }
        const sample<context_type> first = problem.add_sample(horizon::of(run.settings_));
        if constexpr (!Session::ends_only) {  // which saves no states
            refuse_addresses(search, first);
            if (!saved_as_bytes<model> && !resuming) check_round_trips(search, first);
        }

        heading_.describe(Session::name, search.rules.counts.prunings, where.identity);
        heading_.settings = settings.value();
        heading_.problem = problem.result();
        heading_.instance = instance.value;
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
        if (!found && (search.solution || file.had_incumbent)) return;  // the incumbent stands
        auto claimed = search.solution.value_or(typename model::value{});
        if (found) file(claimed);
        auto& line = found ? run.result_ : run.result_.closest;
        const auto mark = found ? context_type::best : context_type::closest;
        if (!file.loading()) return engine::save_line(file, run.engine_, mark);

        if (found) {
            search.record(claimed);
            engine::load_line(file, search, [&](std::size_t length) {
                return solution_writer<context_type>(search, line, length, Session::ends_only,
                                                     "belongs to another problem: its solution does not hold");
            });
            search.allow_for_rounding(line.path.size());
        } else {
            engine::load_line(file, search, [&](std::size_t length) {
                return line_writer<context_type>(line, length, Session::ends_only);
            });
        }
        search.solution_is_new = search.closest_is_new = false;
    }

    std::string path_;  // with links followed
    std::vector<own_file> own_;
    checkpoint_heading heading_;
};

// What a driver's Spec derives from if it can be saved.
struct checkpointed {
    static constexpr bool saves = true;
    using lock = file_lock;
    template <class Session>
    using keeper = detail::keeper<Session>;
};

}  // namespace ramify::detail
