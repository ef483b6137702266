// The recipe that searches windows of a schedule, against one anytime_beam on the same model and for the same time.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <vector>

#include "page.hpp"
#include "recipes.hpp"  // made by ../tests/manual.cmake
#include "support/process.hpp"

namespace {

void recipes_windows(benchmark::State& state) {
    bench::row(state, "weighted tardiness, every fifth instance of wt100, 0.5 s each");
    bench::at_most(state, "ratio", 0.5);
    const auto folder = support::find_shared_data("tardiness");
    if (!folder) return bench::needs(state, "../shared/data/tardiness");
    constexpr std::chrono::milliseconds limit(500);
    for ([[maybe_unused]] auto iteration : state) {
        std::ifstream instances(*folder / "wt100.txt");
        std::ifstream best_known(*folder / "wtbest100b.txt");
        double beam_gap = 0;
        double windows_gap = 0;
        for (int number = 0, best = 0; best_known >> best; ++number) {
            std::vector<windows::Job> jobs(100);
            for (const auto field : {&windows::Job::length, &windows::Job::weight, &windows::Job::due}) {
                for (windows::Job& job : jobs) instances >> job.*field;
            }
            if (number % 5 != 0) continue;
            std::ranges::sort(jobs, {}, &windows::Job::due);
            const auto percent = [&](int value) { return 100.0 * (value - best) / std::max(value, 1) / 25; };
            const auto whole = ramify::problem(windows::nothing_placed(jobs), windows::Jobs(jobs));
            beam_gap += percent(ramify::anytime_beam(whole, {.time_limit = limit}).value.value());
            windows_gap += percent(windows::improve(jobs, limit));
        }
        state.counters["beam_gap"] = beam_gap;
        state.counters["windows_gap"] = windows_gap;
        state.counters["ratio"] = windows_gap / beam_gap;
    }
}

BENCHMARK(recipes_windows)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
