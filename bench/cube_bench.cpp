// The census, and solving, against baselines/cube_census.cpp. Our times include making the tables, as its do.
#include <benchmark/benchmark.h>

#include <ramify/ramify.hpp>
#include <string>
#include <vector>

#include "baseline.hpp"
#include "common/entries.hpp"
#include "cube/census.hpp"
#include "cube/input.hpp"
#include "cube/model.hpp"

namespace {

cube::Metric metric_named(const std::string& name) {
    return name == "qtm" ? cube::Metric::quarter_turn : cube::Metric::half_turn;
}

std::string turns(const std::string& metric) { return metric == "qtm" ? "quarter turns" : "half turns"; }

void census(benchmark::State& state, const std::string& table, const std::string& metric) {
    bench::row(state, (table == "rank" ? "ranked census, " : "hashed census, ") + turns(metric));
    bench::at_most(state, "ratio", 1.3);
    if (table == "hash") bench::at_most(state, "memory_ratio", 1.5);
    const auto count = [&] {
        const auto layers =
            (table == "rank" ? cube::census_by_rank : cube::census_by_hash)(metric_named(metric), {}).layers;
        std::string lines;
        for (std::size_t depth = 0; depth < layers.size(); ++depth) {
            lines += common::to_text(depth) + '\t' + common::to_text(layers[depth]) + '\n';
        }
        return lines;
    };
    // Memory is that of a whole process, on both sides.
    const std::size_t peak_bytes = bench::example("cube", {"census", "--table", table, "--metric", metric}).peak_bytes;
    const auto ours = [&] {
        bench::Run run = bench::timed(count);
        run.peak_bytes = peak_bytes;
        return run;
    };
    bench::compare(state, ours, [&] { return bench::baseline("cube_census", {table, metric}); });
}

/// The yardstick is one hashed census, which could answer any number of scrambles. The data gives the right lengths.
void solve_200(benchmark::State& state, const std::string& metric) {
    bench::row(state, "200 scrambles against one census, " + turns(metric));
    bench::at_most(state, "ratio", 1);
    const common::Text file = common::read_text(support::source_path("examples/cube/data/scrambles_200.tsv"));
    const auto scrambles = common::entries(file, "scramble");
    const auto solve_all = [&] {
        const cube::Puzzle puzzle{{metric_named(metric)}};
        std::string lengths;
        for (const common::Entry& scramble : scrambles) {
            const auto found =
                ramify::bidirectional(cube::problem(cube::read_scramble(scramble.line.text).stickers, puzzle));
            lengths += common::to_text(found.value.value_or(-1)) + ' ';
        }
        return lengths;
    };
    const auto theirs = [&] {
        bench::Run run{bench::baseline("cube_census", {"hash", metric}).seconds, ""};
        for (const common::Entry& length : common::entries(file, metric)) run.answer += length.line.text + ' ';
        return run;
    };
    bench::compare(state, [&] { return bench::timed(solve_all); }, theirs);
}

BENCHMARK_CAPTURE(census, hash_qtm, "hash", "qtm")->Apply(bench::take_turns);
BENCHMARK_CAPTURE(census, hash_htm, "hash", "htm")->Apply(bench::take_turns);
BENCHMARK_CAPTURE(census, rank_qtm, "rank", "qtm")->Apply(bench::take_turns);
BENCHMARK_CAPTURE(census, rank_htm, "rank", "htm")->Apply(bench::take_turns);
BENCHMARK_CAPTURE(solve_200, qtm, "qtm")->Apply(bench::take_turns);
BENCHMARK_CAPTURE(solve_200, htm, "htm")->Apply(bench::take_turns);

}  // namespace
