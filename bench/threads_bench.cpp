// What a second thread gains. `ceiling` is what the machine gives two searches that share nothing: both run at once,
// each on one thread.
#include <benchmark/benchmark.h>

#include <ramify/search/beam.hpp>
#include <ramify/search/ida_star.hpp>

#include <algorithm>
#include <functional>
#include <limits>
#include <string>
#include <thread>

#include "baseline.hpp"
#include "cube/census.hpp"
#include "tiles/input.hpp"
#include "tiles/manhattan.hpp"
#include "tiles/model.hpp"
#include "tsptw/input.hpp"
#include "tsptw/model.hpp"

namespace {

/// work(threads) returns its answer. The best time of each kind counts, since noise only adds time.
void compare_threads(benchmark::State& state, const std::function<std::string(unsigned)>& work) {
    bench::at_least(state, "speed_up", 1.7);
    double one = std::numeric_limits<double>::infinity();
    double two = one;
    double side_by_side = one;
    const auto twice = [&] {
        const std::jthread other([&] { work(1); });
        return work(1);
    };
    for ([[maybe_unused]] auto iteration : state) {
        const bench::Run alone = bench::timed([&] { return work(1); });
        const bench::Run shared = bench::timed([&] { return work(2); });
        if (alone.answer != shared.answer) return state.SkipWithError("two threads give another answer");
        state.SetIterationTime(shared.seconds);
        one = std::min(one, alone.seconds);
        two = std::min(two, shared.seconds);
        side_by_side = std::min(side_by_side, bench::timed(twice).seconds);
    }
    state.counters["one_thread_ms"] = 1000 * one;
    state.counters["speed_up"] = one / two;
    state.counters["ceiling"] = 2 * one / side_by_side;
}

void threads_census(benchmark::State& state) {
    bench::row(state, "explore: the hashed cube census, half turns");
    compare_threads(state, [](unsigned threads) {
        std::string layers;
        for (const auto size : cube::census_by_hash(cube::Metric::half_turn, {.threads = threads}).layers) {
            layers += common::to_text(size) + ' ';
        }
        return layers;
    });
}

void threads_beam(benchmark::State& state) {
    bench::row(state, "beam: TSPTW n60w140.001, width 50,000");
    const auto file = support::find_shared_data("tsptw/n60w140.001.txt");
    if (!file) return bench::needs(state, "../shared/data/tsptw");
    const tsptw::Tables tables(tsptw::read_instance(common::read_text(*file)));
    compare_threads(state, [&](unsigned threads) {
        std::string tour;
        for (const int customer : ramify::beam(tsptw::problem(tables), {.width = 50'000}, {.threads = threads}).moves) {
            tour += common::to_text(customer) + ' ';
        }
        return tour;
    });
}

void threads_ida_star(benchmark::State& state) {
    bench::row(state, "ida_star: Korf's board 4, Manhattan distance");
    const auto file = support::find_shared_data("tiles/korf100.tsv");
    if (!file) return bench::needs(state, "../shared/data/tiles");
    const tiles::Manhattan guide(tiles::ordered(tiles::cells));
    const auto problem = tiles::problem(tiles::read_puzzles(common::read_text(*file)).at(3).tiles, guide);
    compare_threads(state, [&](unsigned threads) {
        const auto found = ramify::ida_star(problem, {.threads = threads, .without = {"duplicates"}});
        return common::to_text(found.value.value_or(-1));
    });
}

BENCHMARK(threads_census)->UseManualTime()->Iterations(5)->Unit(benchmark::kMillisecond);
BENCHMARK(threads_beam)->UseManualTime()->Iterations(5)->Unit(benchmark::kMillisecond);
BENCHMARK(threads_ida_star)->UseManualTime()->Iterations(5)->Unit(benchmark::kMillisecond);

}  // namespace
