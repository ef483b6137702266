// Both StarCraft models, proved, against the plain dynamic programme. That takes it over a minute.
#include <benchmark/benchmark.h>

#include <ramify/ramify.hpp>
#include <string>
#include <type_traits>

#include "baseline.hpp"
#include "starcraft/solve.hpp"

namespace {

using starcraft::Exact;
using starcraft::Settings;
using starcraft::SpendAll;

template <class Model>
void compare(benchmark::State& state, const auto& driver, const Settings& settings) {
    bench::row(state, std::is_same_v<Model, SpendAll> ? "spend-all model, proved" : "exact model, proved");
    bench::at_most(state, "ratio", 0.05);
    bench::at_most(state, "peak_MiB", 256);
    const auto ours = [&] {
        return bench::timed([&] {
            const auto plan = starcraft::solve<Model>(driver, settings);
            state.counters["expanded"] = static_cast<double>(plan.stats.expanded);
            state.counters["peak_MiB"] = static_cast<double>(plan.stats.peak_bytes) / (1 << 20);
            return plan.status == ramify::status::optimal ? std::to_string(*plan.value) + "\n" : "not proved";
        });
    };
    const auto theirs = [&] {
        const auto set = [](const std::string& name, int value) { return name + "=" + std::to_string(value); };
        return bench::baseline("starcraft", {set("units", settings.units), set("zerglings", settings.zerglings),
                                             set("upgrades", int{settings.upgrades}), set("income", settings.income),
                                             set("wave_period", settings.wave_period),
                                             set("spend_all", int{std::is_same_v<Model, SpendAll>})});
    };
    bench::compare(state, ours, theirs);
}

void exact(benchmark::State& state, const Settings& settings) { compare<Exact>(state, ramify::bfs, settings); }
void spend_all(benchmark::State& state, const Settings& settings) { compare<SpendAll>(state, ramify::astar, settings); }

void once(benchmark::internal::Benchmark* benchmark) {
    benchmark->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}

}  // namespace

BENCHMARK_CAPTURE(exact, defaults, Settings{})->Apply(once);
BENCHMARK_CAPTURE(spend_all, defaults, Settings{})->Apply(once);
