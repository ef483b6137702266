// Times ramify against one of the single-purpose programs in baselines/, in the same run.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "page.hpp"
#include "support/process.hpp"

namespace bench {

/// One side of a comparison, done once.
struct Run {
    double seconds = 0;
    std::string answer;          ///< for a program, its standard output
    std::size_t peak_bytes = 0;  ///< 0 if not measured
};

inline Run run_program(const std::string& path, const std::vector<std::string>& arguments) {
    const auto finished = support::run_process(support::build_path(path), arguments);
    if (finished.status != 0) throw std::runtime_error(path + " failed: " + finished.err);
    constexpr std::string_view label = "seconds ";
    const auto at = finished.err.rfind(label);
    const double seconds =
        at == std::string::npos ? finished.seconds : std::stod(finished.err.substr(at + label.size()));
    return {seconds, finished.out, finished.peak_bytes};
}

/// Runs baselines/NAME.cpp. The time is the "seconds S" on its standard error, or else the wall clock's.
inline Run baseline(const std::string& name, const std::vector<std::string>& arguments) {
    return run_program("bench/baselines/" + name, arguments);
}

/// Runs the example program NAME on one thread. Its peak memory is then measured just as a baseline's is.
inline Run example(const std::string& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--threads", "1"});
    return run_program("bin/" + name, arguments);
}

/// Times `work` in this process. It returns its answer as text.
inline Run timed(const std::invocable auto& work) {
    const auto start = std::chrono::steady_clock::now();
    std::string answer = work();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return {elapsed.count(), std::move(answer)};
}

/// The body of a benchmark registered with `UseManualTime()`. `ours` and `theirs` each return a `Run`, and take turns.
/// They must give the same answer. The counter `ratio` is our best time over their best, since noise only adds time.
inline void compare(benchmark::State& state, const std::invocable auto& ours, const std::invocable auto& theirs) {
    double our_best = std::numeric_limits<double>::infinity();
    double their_best = our_best;
    for ([[maybe_unused]] auto iteration : state) {
        const Run their_run = theirs();
        const Run our_run = ours();
        if (our_run.answer != their_run.answer) {
            state.SkipWithError("the answer differs from the baseline's");
            break;
        }
        state.SetIterationTime(our_run.seconds);
        our_best = std::min(our_best, our_run.seconds);
        their_best = std::min(their_best, their_run.seconds);
        state.counters["baseline_ms"] = 1000 * their_best;
        state.counters["ratio"] = our_best / their_best;
        if (our_run.peak_bytes == 0 || their_run.peak_bytes == 0) continue;
        const auto our_bytes = static_cast<double>(our_run.peak_bytes);
        state.counters["peak_MiB"] = our_bytes / (1 << 20);
        state.counters["memory_ratio"] = our_bytes / static_cast<double>(their_run.peak_bytes);
    }
}

/// For `BENCHMARK(...)->Apply(take_turns)`: the usual settings of a benchmark that calls `compare`.
inline void take_turns(benchmark::internal::Benchmark* registered) {
    registered->UseManualTime()->Iterations(3)->Unit(benchmark::kMillisecond);
}

}  // namespace bench
