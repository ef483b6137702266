// Beams find a good plan first. A driver then has only to beat it, or to prove that nothing does.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ramify/search/beam.hpp>
#include <utility>

#include "starcraft/model.hpp"

namespace starcraft {

template <class Model>
using Plan = ramify::result<Model, int, Step>;

/// Looks only for plans that beat `known`. The bound rejects a state sooner when it knows the second to beat.
template <class Model>
auto problem_to_beat(Settings settings, const Plan<Model>& known) {
    if (!known) return ramify::problem(Model{}, Rules(settings));
    settings.deadline = std::max(0, *known.value - 1);
    return ramify::problem(Model{}, Rules(settings)).cutoff(*known.value);
}

/// The `known` plan, with what a search that found no better one has proved about it.
template <class Model>
Plan<Model> with_proof_of(Plan<Model> known, const Plan<Model>& attempt) {
    const bool proved = attempt.status == ramify::status::infeasible;
    known.status = proved ? ramify::status::optimal : ramify::status::feasible;
    known.bound = proved ? known.value : attempt.bound;
    known.stopped = attempt.stopped;
    known.stats = attempt.stats;
    return known;
}

/// Runs `search(problem, options)` on what is left of the limits. A better plan replaces `plan`, which then counts the
/// work of both.
template <class Model>
void improve(Plan<Model>& plan, const Settings& settings, ramify::options options, const auto& search) {
    const ramify::stats before = plan.stats;
    options.time_limit = std::chrono::duration<double>(std::max(0.0, options.time_limit.count() - before.seconds));
    options.node_limit -= std::min(options.node_limit, before.expanded);
    Plan<Model> attempt = search(problem_to_beat(settings, plan), options);
    plan = attempt || !plan ? std::move(attempt) : with_proof_of(std::move(plan), attempt);
    plan.stats.expanded += before.expanded;
    plan.stats.generated += before.generated;
    plan.stats.seconds += before.seconds;
    plan.stats.peak_bytes = std::max(plan.stats.peak_bytes, before.peak_bytes);
}

/// Finds a first plan by wider and wider beams, for as long as they improve it, in at most half of the time.
template <class Model>
Plan<Model> beam_incumbent(const Settings& settings, ramify::options options) {
    options.time_limit /= 2;
    options.with = {"one-hatchery"};
    options.without = {};
    Plan<Model> plan;
    for (std::size_t width = 4; width <= (plan ? 256U : 2048U); width *= 8) {
        const auto before = plan.value;
        improve(plan, settings, options, [&](const auto& problem, ramify::options limits) {
            limits.node_limit =
                std::min<std::uint64_t>(limits.node_limit, 1000 * width);  // a longer run rarely finds a plan
            return ramify::beam(problem, {.width = width}, limits);
        });
        if (plan && plan.value == before) break;
    }
    return plan;
}

/// `search` is a driver, or anything else that takes a problem and options. The limits cover the beams as well, unless
/// there is a checkpoint: it saves a search for something better than one plan, so the beams must find the same plan
/// every time.
template <class Model>
Plan<Model> solve(const auto& search, const Settings& settings, ramify::options options = {}) {
    const bool saved = !options.checkpoint.file.empty();
    const ramify::options repeatable{.node_limit = 30'000, .stop = options.stop, .progress = options.progress};
    Plan<Model> plan = beam_incumbent<Model>(settings, saved ? repeatable : options);
    if (saved) options.time_limit += std::chrono::duration<double>(plan.stats.seconds);
    if (options.stop.stop_requested()) options.checkpoint = {};  // the beams were cut short
    improve(plan, settings, options, search);
    return plan;
}

}  // namespace starcraft
