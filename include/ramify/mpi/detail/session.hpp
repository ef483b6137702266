// Runs an engine on every rank, and gives each the same result. Beyond what the crew needs, an engine has
// engine(crew&), run(settings) and link_of(id), and then either `lines` or, if it only explores, layers().
#pragma once

#include <ramify/detail/checkpoint/fingerprint.hpp>
#include <ramify/detail/context.hpp>
#include <ramify/detail/incumbent_check.hpp>
#include <ramify/detail/model/saving.hpp>
#include <ramify/detail/model/saving_check.hpp>
#include <ramify/detail/model/switches.hpp>
#include <ramify/mpi/detail/crew.hpp>
#include <ramify/mpi/detail/lines.hpp>
#include <ramify/mpi/result.hpp>
#include <ramify/options.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ramify::detail::distributed {

// What a rank has been asked to do.
struct terms {
    std::uint64_t fingerprint = 0;  // of what must be the same on all
    std::uint64_t node_limit = 0;
    std::size_t memory_limit = 0;
    bool has_callback = false;
};

// What a rank has done.
struct effort {
    mpi::share share;
    std::uint64_t generated = 0;
    std::vector<std::uint64_t> hits;
    double seconds = 0;
};

template <class Spec, class Problem>
class session {
public:
    using context_type = context<Problem>;
    using model = typename context_type::model_type;
    using engine_type = typename Spec::template engine<context_type>;
    using result_type = mpi::result<typename Spec::template result<Problem, session>>;
    using callback = std::function<void(const result_type&)>;
    static constexpr bool solves = Spec::solves;

    static result_type solve(const std::shared_ptr<channel>& ranks, Problem problem,
                             const typename Spec::settings& settings, const options& chosen,
                             const callback& on_better) {
        std::shared_ptr<session> self;
        terms agreed;
        ranks->surely([&] {
            self = std::make_shared<session>(ranks, std::move(problem));
            agreed = self->prepare(settings, chosen, on_better != nullptr);
        });
        const stopped reason = self->work(settings, agreed, on_better);
        result_type result;
        ranks->surely([&] {
            if constexpr (solves) {
                self->write_solution(result, reason);
            } else {
                Spec::write(result, self, settings);
                result.stopped = reason;
            }
            self->write_stats(result);
            if (self->crew_.take_news() && on_better) on_better(result);  // found just before a limit
        });
        return result;
    }

    session(std::shared_ptr<channel> ranks, Problem problem)
        : ranks_(std::move(ranks)), search_(std::move(problem), memory_), bytes_before_(ranks_->bytes_sent) {}

    channel& ranks() { return *ranks_; }
    context_type& search() { return search_; }
    engine_type& engine() { return engine_; }

    std::vector<std::uint32_t> choices_to(far_link last) {
        return distributed::choices_of(*ranks_, last, [&](node_id id) { return engine_.link_of(id); });
    }

    void trace(far_link last, typename context_type::line_type& line) { replay(search_, choices_to(last), line); }

private:
    terms prepare(const typename Spec::settings& settings, const options& chosen, bool has_callback) {
        if (!chosen.checkpoint.file.empty()) fail("a search over MPI cannot write a checkpoint");
        if (!(chosen.gap >= 0)) fail("the gap must be zero or more");
        if (chosen.gap > 0 && !Number<typename model::value>) fail("a gap needs values that are numbers");
        set_switches(search_.rules.counts.prunings, chosen, rules_off_by_default<Spec, model>);
        if (solves && search_.solution) incumbent_check<model>::run(search_.model);
        memory_.begin(chosen.memory_limit);
        crew_.begin(chosen, solves);

        terms agreed{fingerprint(settings), chosen.node_limit, chosen.memory_limit, has_callback};
        for (const terms& each : gather(*ranks_, agreed)) {
            if (each.fingerprint != agreed.fingerprint) {
                fail(
                    "every rank must run the same driver on the same problem and instance, with the same settings and "
                    "prunings, "
                    "and a key must hash alike on all");
            }
            agreed.node_limit = std::min(agreed.node_limit, each.node_limit);
            agreed.memory_limit = std::min(agreed.memory_limit, each.memory_limit);
            agreed.has_callback = agreed.has_callback || each.has_callback;
        }
        return agreed;
    }

    [[nodiscard]] std::uint64_t fingerprint(const typename Spec::settings& settings) {
        problem_digest<context_type> behaviour(search_);  // for what cannot be seen of the instance
        const sample<context_type> first = behaviour.add_sample(horizon::of(settings));
        refuse_addresses(search_, first);
        if (!saved_as_bytes<model>) check_round_trips(search_, first);

        digest all;
        all(std::string(Spec::name), behaviour.result(), instance_digest::of(search_.model).value);
        Spec::describe(all, settings);
        for (const stats::pruning& each : search_.rules.counts.prunings) all(each.on);
        for (std::uint32_t i = 0; i < search_.model.start_count(); ++i) all(search_.model.hash(search_.model.start(i)));
        if constexpr (model::has_targets) {
            std::uint64_t sum = 0;  // since their order does not matter
            for (const auto& target : search_.model.targets()) sum += search_.model.hash(model::begin_at(target));
            all(sum);
        }
        return all.value();
    }

    stopped work(const typename Spec::settings& settings, const terms& agreed, const callback& on_better) {
        struct listening {
            channel& ranks;
            ~listening() { ranks.while_waiting = nullptr; }
        } const until_return{*ranks_};
        const std::optional<stopped> reason = ranks_->together([&] {
            ranks_->while_waiting = [this] { crew_.look_up(); };
            if (agreed.has_callback) crew_.on_better = [&] { call_back(on_better); };
            crew_.accept_limits(agreed.node_limit, agreed.memory_limit);
            engine_.run(settings);
        });
        return reason.value_or(stopped::finished);
    }

    // A rank without a callback still helps to put the line together.
    void call_back([[maybe_unused]] const callback& on_better) {
        if constexpr (solves) {
            result_type so_far;
            write_solution(so_far, stopped::finished);
            write_stats(so_far);
            if (on_better) on_better(so_far);
        }
    }

    void write_solution(result_type& result, stopped reason) {
        crew_.share_solutions();
        result.value = search_.solution;
        if (!result.value) {
            const auto closest = engine_.lines.closest.agree(*ranks_);
            if (search_.model.start_count() > 0) trace(closest ? closest->last : far_link{}, result.closest);
        } else if (const auto best = engine_.lines.best.agree(*ranks_)) {
            const std::vector<std::uint32_t> choices = choices_to(best->last);
            solution_writer<context_type> writer(search_, result, choices.size(), false);
            play_choices(search_, choices, writer);
        } else if (const auto* known = search_.model.incumbent()) {
            result.path = known->path;
            result.moves = known->moves;
        }
        result.bound = crew_.bound();
        if (crew_.proved()) {
            result.status = result.value ? status::optimal : status::infeasible;
        } else {
            result.status = result.value ? status::feasible : status::unknown;
            result.stopped = reason;
        }
    }

    void write_stats(result_type& result) {
        const auto& counts = search_.rules.counts;
        effort own{{search_.budget.expanded, crew_.states_sent, ranks_->bytes_sent - bytes_before_, memory_.peak()},
                   counts.generated,
                   {},
                   search_.budget.seconds()};
        stats& total = result.stats;
        total.hooks = model::hook_names;
        total.prunings.assign(counts.prunings.begin(), counts.prunings.end());
        for (stats::pruning& each : total.prunings) own.hits.push_back(std::exchange(each.hits, 0));
        for (const effort& each : gather(*ranks_, own)) {
            result.shares.push_back(each.share);
            total.expanded += each.share.expanded;
            total.generated += each.generated;
            total.peak_bytes += each.share.peak_bytes;
            total.seconds = std::max(total.seconds, each.seconds);
            for (std::size_t i = 0; i < each.hits.size(); ++i) total.prunings[i].hits += each.hits[i];
        }
    }

    std::shared_ptr<channel> ranks_;
    meter memory_;
    context_type search_;
    crew<context_type> crew_{search_, *ranks_};
    engine_type engine_{crew_};
    std::uint64_t bytes_before_;
};

}  // namespace ramify::detail::distributed
