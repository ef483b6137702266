// The library's own storage: against Boost's flat table, and its cost per node as a search grows.
#include <benchmark/benchmark.h>

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <ramify/search/astar.hpp>
#include <ramify/search/explore.hpp>
#include <string>
#include <vector>

#include "baseline.hpp"
#include "cube/ranked.hpp"

namespace {

// The cube's census, keeping every state in order, as a search must. Here the baseline is Boost.
void against_boost(benchmark::State& state) {
    bench::row(state, "explore of the cube, against boost::unordered_flat_set and a queue");
    const cube::Packed solved(cube::identity);
    const auto ours = [&] {
        const auto all =
            ramify::explore(ramify::problem(solved, cube::Metric::quarter_turn), {.keep = ramify::keep::values});
        return std::to_string(all.table.size());
    };
    const auto theirs = [&] {
        std::vector<cube::Packed> queue{solved};
        boost::unordered_flat_set<std::uint64_t> seen{std::bit_cast<std::uint64_t>(solved)};
        for (std::size_t next = 0; next < queue.size(); ++next) {
            cube::Packed(queue[next]).successors(cube::Metric::quarter_turn, [&](cube::Packed child) {
                if (seen.insert(std::bit_cast<std::uint64_t>(child)).second) queue.push_back(child);
            });
        }
        return std::to_string(queue.size());
    };
    bench::compare(state, [&] { return bench::timed(ours); }, [&] { return bench::timed(theirs); });
}

// A point in an endless space of three dimensions, with uneven edges and no goal in it.
struct Point {
    using value_type = int;
    std::int16_t x = 0, y = 0, z = 0;

    void successors(auto&& emit) const {
        const auto step = [&](int a, int b, int c) {
            const Point next{static_cast<std::int16_t>(a), static_cast<std::int16_t>(b), static_cast<std::int16_t>(c)};
            emit(next, 1 + (a * 7 + b * 13 + c * 29) % 5);
        };
        step(x + 1, y, z);
        step(x, y + 1, z);
        step(x, y, z + 1);
    }
    static bool goal() { return false; }
};

void growth(benchmark::State& state) {
    const auto nodes = static_cast<std::uint64_t>(state.range(0));
    bench::row(state, "astar, " + std::to_string(nodes / 1'000'000) + " million expansions");
    ramify::stats stats;
    for ([[maybe_unused]] auto iteration : state) {
        stats = ramify::astar(Point{}, {.node_limit = nodes}).stats;
        state.SetIterationTime(stats.seconds);
    }
    state.counters["ns_per_node"] = 1e9 * stats.seconds / static_cast<double>(stats.expanded);
    state.counters["bytes_per_node"] = static_cast<double>(stats.peak_bytes) / static_cast<double>(stats.expanded);
}

BENCHMARK(against_boost)->UseManualTime()->Iterations(2)->Unit(benchmark::kMillisecond);
BENCHMARK(growth)
    ->Arg(1'000'000)
    ->Arg(3'000'000)
    ->Arg(10'000'000)
    ->UseManualTime()
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
