// A* on the Moving AI maps, against baselines/grid.cpp. Boost.Graph is measured against the same baseline.
#include <benchmark/benchmark.h>

#include <ramify/search/astar.hpp>
#include <ramify/search/search.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "baseline.hpp"
#include "grid/input.hpp"
#include "grid/model.hpp"
#include "grid_with_boost.hpp"

namespace {

using Lengths = std::vector<std::optional<grid::Length>>;

Lengths with_ramify(const grid::Map& map, const std::vector<grid::Query>& queries) {
    Lengths lengths;
    auto search = ramify::search(ramify::astar, grid::problem(map, queries.front()));
    for (const grid::Query& query : queries) {
        search.reset(grid::problem(map, query));
        lengths.push_back(search.run().value);
    }
    return lengths;
}

Lengths with_boost(const grid::Map& map, const std::vector<grid::Query>& queries) {
    Lengths lengths;
    bench::BoostAStar search(map);
    for (const grid::Query& query : queries) lengths.push_back(search.shortest(query));
    return lengths;
}

/// The baseline's square root of 2 is less exact than ours, so a length may differ in its last printed digit.
bool agree(const Lengths& ours, const std::string& printed) {
    std::istringstream lines(printed);
    return std::ranges::all_of(ours, [&](const std::optional<grid::Length>& length) {
        std::string word;
        lines >> word;
        const auto theirs = common::to_number<double>(word);
        return length && theirs ? std::abs(grid::in_cells(*length) - *theirs) < 1e-4 : !length && word == "none";
    });
}

/// Neither side's time includes reading the files.
void measure(benchmark::State& state, const std::string& name, decltype(with_ramify) solve) {
    const auto map_file = support::find_shared_data("grid/" + name + ".map");
    if (!map_file) return bench::needs(state, "../shared/data/grid");
    const std::string scenario = map_file->string() + ".scen";
    const grid::Map map = grid::read_map(common::read_text(*map_file));
    const auto queries = grid::read_queries(common::read_text(scenario), map);

    bench::Run theirs;
    const auto ours = [&] {
        Lengths lengths;
        const bench::Run run = bench::timed([&] {
            lengths = solve(map, queries);
            return "";
        });
        return bench::Run{run.seconds, agree(lengths, theirs.answer) ? theirs.answer : ""};
    };
    bench::compare(state, ours, [&] { return theirs = bench::baseline("grid", {*map_file, scenario}); });
}

void grid_astar(benchmark::State& state, const std::string& name) {
    bench::row(state, "astar on " + name);
    bench::at_most(state, "ratio", 1.5);
    measure(state, name, with_ramify);
}

void grid_boost(benchmark::State& state, const std::string& name) {
    bench::row(state, "Boost.Graph on " + name);
    measure(state, name, with_boost);
}

void once(benchmark::internal::Benchmark* registered) {
    registered->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}

void twice(benchmark::internal::Benchmark* registered) {
    registered->UseManualTime()->Iterations(2)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(grid_astar, game, "den520d")->Apply(twice);
BENCHMARK_CAPTURE(grid_astar, rooms, "16room_000")->Apply(twice);
BENCHMARK_CAPTURE(grid_astar, maze, "maze512-8-0")->Apply(twice);
BENCHMARK_CAPTURE(grid_astar, random, "random512-25-0")->Apply(twice);
BENCHMARK_CAPTURE(grid_boost, game, "den520d")->Apply(twice);
BENCHMARK_CAPTURE(grid_boost, rooms, "16room_000")->Apply(once);
BENCHMARK_CAPTURE(grid_boost, maze, "maze512-8-0")->Apply(once);
BENCHMARK_CAPTURE(grid_boost, random, "random512-25-0")->Apply(once);

}  // namespace
