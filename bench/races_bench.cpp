// Ordinary problems that the library was not written for. Each program in races/ solves one both ways, on one model.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "baseline.hpp"

namespace {

struct Race {
    const char* program;
    const char* shape;
    double aim = 1.6;
};

constexpr std::array races{
    Race{"amphipods", "astar, hashed"},
    Race{"clique", "branch_and_bound"},
    Race{"crucible", "dijkstra with ranks"},
    Race{"fuel", "bfs with a resource"},
    Race{"game2048", "a beam of small states"},
    Race{"hanoi", "bfs, hashed"},
    Race{"knights", "tiny queries"},
    Race{"molecules", "states that own memory"},
    Race{"pancakes", "ida_star"},
    Race{"pyramid", "a beam in place"},
    Race{"lamps", "a table by explore"},
    Race{"queens", "branch_and_bound in place"},
    Race{"salesman", "bfs with values and ranks"},
    Race{"cargo", "bfs with two resources", 2},
};

std::vector<double>& ratios() {
    static std::vector<double> measured;
    return measured;
}

void race(benchmark::State& state, const Race& chosen) {
    bench::row(state, std::string(chosen.program) + ": " + chosen.shape);
    bench::at_most(state, "ratio", chosen.aim);
    bench::at_most(state, "memory_ratio", 2.5);
    const std::string program = std::string("bench/races/") + chosen.program;
    bench::compare(
        state, [&] { return bench::run_program(program, {"library"}); },
        [&] { return bench::run_program(program, {"hand"}); });
    if (state.counters.contains("ratio")) ratios().push_back(state.counters["ratio"]);
}

void mean(benchmark::State& state) {
    if (ratios().size() != races.size()) return bench::needs(state, "all the races");
    bench::row(state, "geometric mean");
    bench::at_most(state, "ratio", 1.15);
    for ([[maybe_unused]] auto iteration : state) {
        double logs = 0;
        for (const double ratio : ratios()) logs += std::log(ratio);
        state.counters["ratio"] = std::exp(logs / static_cast<double>(races.size()));
    }
}

const bool registered = [] {
    for (const Race& each : races)
        benchmark::RegisterBenchmark(each.program, race, each)->UseManualTime()->Iterations(5);
    benchmark::RegisterBenchmark("mean", mean)->Iterations(1);
    return true;
}();

}  // namespace
