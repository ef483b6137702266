// Runs an ordinary search_state on every rank, and gives each the same result. The ordinary session decides alone when
// to report, save and stop. This one does so between rounds, from what all ranks have agreed on.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <ramify/detail/run/session.hpp>
#include <ramify/mpi/detail/checkpoint.hpp>
#include <ramify/mpi/detail/shard.hpp>
#include <ramify/mpi/result.hpp>
#include <string>
#include <utility>

namespace ramify::detail::distributed {

template <class Spec, class Problem>
class session : public std::enable_shared_from_this<session<Spec, Problem>> {
    using shard_type = shard<Problem, Spec::indexed>;
    using state_type = search_state<Spec, shard_type>;

public:
    using context_type = typename state_type::context_type;
    using model = typename state_type::model_type;
    using result_type = mpi::result<typename Spec::template result<Problem, session>>;
    using callback = std::function<void(const result_type&)>;

    static constexpr bool solves = state_type::solves;

    const std::shared_ptr<channel> ranks;
    state_type run;

    session(std::shared_ptr<channel> all, Problem problem, const typename Spec::settings& settings)
        : ranks(std::move(all)),
          run(settings),
          rounds_(run.current.emplace(shard_type{std::move(problem), ranks.get()}, run.memory, run.engine).search,
                  *ranks) {
        run.engine.all = &rounds_;
    }

    // Checks the options, and that all ranks have been asked the same. Call within channel::together.
    void prepare(const options& chosen, const callback& on_better) {
        context_type& search = run.search();
        check_options<model>(chosen);
        search.rules.set_switches(chosen, Spec::rules_on);
        run.memory.begin(chosen.memory_limit);
        begin_limits({.stop = chosen.stop});
        if constexpr (solves) run.take_incumbent();

        const bool saves = !chosen.checkpoint.file.empty();
        const checkpoint_heading heading =
            checkpointer<state_type>(run).describe(run, saves ? chosen.checkpoint : checkpoint("", {}, "none"), false);
        digest same;
        same(saves, heading.driver, heading.settings, heading.prunings, heading.identity, heading.problem,
             heading.instance);
        for (std::uint32_t i = 0; i < search.model.start_count(); ++i) same(search.model.hash(search.model.start(i)));
        agreed_ = {same.value(), chosen.node_limit, chosen.memory_limit, chosen.gap, on_better != nullptr};
        for (const terms& each : gather(*ranks, agreed_)) agreed_.add(each);
        if (saves) files_.emplace(*ranks, chosen.checkpoint, heading);
    }

    result_type solve(const options& chosen, const callback& on_better) {
        std::optional<stopped> broken_off = interruptibly([&] { start(); });
        if (broken_off) {
            run.started = false;
            run.phase = phase::paused;
        }
        begin_limits(chosen);
        const bool has_work = !broken_off && run.phase != phase::finished;
        if (has_work) broken_off = interruptibly([&] { work(on_better); });

        result_type result;
        ranks->surely([&] {
            rounds_.on_progress = nullptr;
            rounds_.agree(run.engine, false, rounds_.open);  // some rank may know a solution that it has not reported
            if (has_work && files_ && broken_off) save_error_ = "the search ran out of memory in the middle of a round";
            if (has_work && files_ && !broken_off) save();
            result = write_result(broken_off.value_or(reason_));
            if (has_news() && on_better) on_better(result);
        });
        files_.reset();
        return result;
    }

private:
    // What a rank has been asked to do.
    struct terms {
        std::uint64_t fingerprint = 0;  // of what must be the same on all
        std::uint64_t node_limit = 0;
        std::size_t memory_limit = 0;
        double gap = 0;
        bool has_callback = false;

        void add(const terms& other) {
            if (other.fingerprint != fingerprint) {
                fail(
                    "every rank must run the same driver on the same problem and instance, with the same settings and "
                    "prunings, all with a checkpoint or none, and a key must hash alike on all");
            }
            node_limit = std::min(node_limit, other.node_limit);
            memory_limit = std::min(memory_limit, other.memory_limit);
            gap = std::max(gap, other.gap);
            has_callback |= other.has_callback;
        }
    };

    // Nodes are counted by all ranks together.
    void begin_limits(const options& chosen) {
        own_ = chosen;
        own_.node_limit = endless;
        run.search().limits.begin(own_);
        if constexpr (model::owns_memory) run.search().limits.watch_process(run.memory);
    }

    // As channel::together. Gives a reason only if the work was left in the middle.
    std::optional<stopped> interruptibly(const std::invocable auto& task) {
        return ranks->together([&] {
            try {
                task();
            } catch (const interruption&) {
                throw halt{run.search().limits.reason().value_or(stopped::memory_limit)};
            }
        });
    }

    void start() {
        if (files_ && files_->load(run)) run.phase = phase::finished;
        if (run.loaded) run.search().incumbent.is_new = {};
        if (solves) rounds_.open = run.loaded ? run.loaded_open : run.search().bound_at_starts();
        if (run.phase == phase::finished) return;
        if (run.loaded && !run.started) throw interruption{};
        if (!run.started) run.engine.start(run.search(), run.settings);
        run.memory.add(rounds_.out.fit(agreed_.memory_limit, model::has_rank ? run.search().model.ranks() : endless));
        run.started = true;
    }

    // A search that will be saved is stopped only between rounds.
    void work(const callback& on_better) {
        const interruptible_scope scope(files_ ? nullptr : &run.search().limits);
        rounds_.on_progress = own_.progress;
        if (files_) rounds_.next_save = own_.checkpoint.period.count();
        rounds_.agree(run.engine, false, rounds_.open);
        const auto& total = rounds_.total;
        rounds_.last_node = total.expanded + std::min(agreed_.node_limit, endless - total.expanded);
        while (reason_ == stopped::finished) {
            if (has_news() && agreed_.has_callback) {  // a rank without one still helps to put the line together
                const result_type so_far = write_result(stopped::finished);
                if (on_better) on_better(so_far);
            }
            if (total.save) save();
            if (run.engine.advance()) {
                run.phase = phase::finished;
                return;
            }
            reason_ = total.reason;
            if (total.more && total.expanded >= rounds_.last_node) reason_ = stopped::node_limit;
            if (agreed_.gap > 0 && run.prove().within_gap(run.search().incumbent.solution, agreed_.gap))
                reason_ = stopped::gap;
        }
    }

    // Whether there is a better solution than at the last call.
    bool has_news() {
        const std::uint64_t found = run.search().incumbent.solutions_found;
        return std::exchange(solutions_known_, found) < found;
    }

    // Returns which line it has put into the engine.
    line_kind trace_line() {
        const auto& best = run.search().incumbent;
        const line_kind kind = best.solutions_found > 0 ? best_line : closest_line;
        run.engine.line = trace(*ranks, best.ends[kind].from, [&](node_id id) { return run.engine.link_at(id); });
        return kind;
    }

    // Saving takes half of the time at most.
    void save() {
        const double began = run.search().limits.seconds();
        if (solves) trace_line();
        save_error_ = files_->save(run);
        const double now = run.search().limits.seconds();
        rounds_.next_save = now + std::max(own_.checkpoint.period.count(), now - began);
    }

    result_type write_result(stopped reason) {
        context_type& search = run.search();
        const bool has_line = solves && (run.started || !run.loaded) && search.model.start_count() > 0;
        if (has_line) search.incumbent.is_new[trace_line()] = true;
        run.write_result();
        search.incumbent.is_new = {};
        if constexpr (solves) {  // even a search that could not start has a closest line
            if (has_line && !run.started && !run.result) replay(search, run.engine.line, run.result.closest);
        }
        result_type result{Spec::join(*this)};
        result.stopped = solves && run.prove().complete ? stopped::finished : reason;

        // The statistics are sums over the ranks.
        stats& total = result.stats;
        std::vector<std::uint64_t> hits;
        for (stats::pruning& each : total.prunings) hits.push_back(std::exchange(each.hits, 0));
        const mpi::share own{std::exchange(total.expanded, 0), rounds_.states_sent, ranks->bytes_sent - bytes_before_,
                             std::exchange(total.peak_bytes, 0)};
        const auto all = gather(*ranks, std::tuple(own, std::exchange(total.generated, 0), total.seconds, hits));
        for (const auto& [share, generated, seconds, its_hits] : all) {
            result.shares.push_back(share);
            total.expanded += share.expanded;
            total.generated += generated;
            total.peak_bytes += share.peak_bytes;
            total.seconds = std::max(total.seconds, seconds);
            for (std::size_t i = 0; i < its_hits.size(); ++i) total.prunings[i].hits += its_hits[i];
        }
        total.checkpoint_error = save_error_;
        return result;
    }

    rounds<context_type> rounds_;
    options own_;  // as this rank's limits see them
    terms agreed_;
    std::optional<checkpoint_set<state_type>> files_;
    std::string save_error_;
    stopped reason_ = stopped::finished;  // for which all ranks have stopped between rounds
    std::uint64_t solutions_known_ = 0;
    std::uint64_t bytes_before_ = ranks->bytes_sent;
};

}  // namespace ramify::detail::distributed
