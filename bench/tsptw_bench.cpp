// Proving the public instances, against baselines/tsptw.cpp. The model's bound is stronger than the baseline's, so the
// two expand different states; `per_state` compares the time that each spends on one.
#include <benchmark/benchmark.h>

#include <ramify/search/anytime_beam.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <sstream>
#include <string>

#include "baseline.hpp"
#include "common/entries.hpp"
#include "tsptw/input.hpp"
#include "tsptw/model.hpp"

namespace {

struct Proof {
    double seconds = 0;
    std::string cost;  ///< empty if it was not proved
    double expanded = 0;
};

/// Neither side's time includes reading the file. Both include their tables.
Proof ours(const std::filesystem::path& file) {
    const tsptw::Instance instance = tsptw::read_instance(common::read_text(file));
    double expanded = 0;
    const bench::Run run = bench::timed([&] {
        const tsptw::Tables tables(instance);
        const auto result = ramify::anytime_beam(tsptw::problem(tables));
        expanded = static_cast<double>(result.stats.expanded);
        return result.status == ramify::status::optimal ? tsptw::to_text(*result.value, instance.decimals) : "";
    });
    return {run.seconds, run.answer, expanded};
}

Proof theirs(const std::filesystem::path& file) {
    const bench::Run run = bench::baseline("tsptw", {file});
    Proof proof{run.seconds, ""};
    std::string verdict;
    std::istringstream(run.answer) >> proof.cost >> verdict >> proof.expanded;
    return proof;
}

/// The counters are over the instances that take the baseline 10 ms or more; both ratios are geometric means.
void tsptw_prove_all(benchmark::State& state) {
    bench::row(state, "proofs, geometric mean");
    bench::at_most(state, "ratio", 3);
    bench::at_most(state, "per_state", 2.5);
    const auto list = support::find_shared_data("tsptw/expected.tsv");
    if (!list) return bench::needs(state, "../shared/data/tsptw");
    for ([[maybe_unused]] auto iteration : state) {
        double seconds = 0;
        double their_seconds = 0;
        double count = 0;
        double log_ratio = 0;
        double log_work = 0;
        double worst = 0;
        for (const common::Entry& entry : common::entries(common::read_text(*list), "instance")) {
            const auto file = list->parent_path() / entry.line.text;
            const Proof their = theirs(file);
            const Proof our = ours(file);
            if (our.cost != their.cost) return state.SkipWithError("the answer differs from the baseline's");
            if (their.seconds < 0.01) continue;
            seconds += our.seconds;
            their_seconds += their.seconds;
            ++count;
            log_ratio += std::log(our.seconds / their.seconds);
            log_work += std::log(our.expanded / their.expanded);
            worst = std::max(worst, our.seconds / their.seconds);
        }
        state.SetIterationTime(seconds);
        state.counters["baseline_ms"] = 1000 * their_seconds;
        state.counters["instances"] = count;
        state.counters["ratio"] = std::exp(log_ratio / count);
        state.counters["worst_ratio"] = worst;
        state.counters["per_state"] = std::exp((log_ratio - log_work) / count);
    }
}

BENCHMARK(tsptw_prove_all)->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
