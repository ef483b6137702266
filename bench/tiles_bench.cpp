// Korf's 15-puzzles, against baselines/tiles.cpp.
#include <benchmark/benchmark.h>

#include <ramify/search/astar.hpp>
#include <ramify/search/ida_star.hpp>
#include <ramify/search/search.hpp>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "baseline.hpp"
#include "tiles/databases.hpp"
#include "tiles/input.hpp"
#include "tiles/manhattan.hpp"
#include "tiles/model.hpp"

namespace {

using Names = std::vector<std::string>;

/// The baseline's lines without their counts of nodes.
bench::Run baseline_lengths(const std::string& algorithm, const std::string& file,
                            const std::vector<tiles::Puzzle>& puzzles) {
    Names arguments{algorithm, file};
    for (const tiles::Puzzle& puzzle : puzzles) arguments.push_back(puzzle.name);
    bench::Run run = bench::baseline("tiles", arguments);
    std::istringstream lines(run.answer);
    run.answer.clear();
    for (std::string name, length, expanded; lines >> name >> length >> expanded;) run.answer += length + ' ';
    return run;
}

/// Building the guide is part of the work. As in the program, one search is reset for each board.
template <tiles::Guide Guide>
std::string solve(const std::vector<tiles::Puzzle>& puzzles, auto driver, const ramify::options& options) {
    const Guide guide(tiles::ordered(tiles::cells));
    std::string lengths;
    auto search = ramify::search(driver, tiles::problem(puzzles.front().tiles, guide));
    for (const tiles::Puzzle& puzzle : puzzles) {
        search.reset(tiles::problem(puzzle.tiles, guide));
        lengths += common::to_text(search.run(options).value.value_or(-1)) + ' ';
    }
    return lengths;
}

/// Memory is that of a whole process, on both sides.
std::size_t peak_bytes_of_astar(const std::vector<tiles::Puzzle>& puzzles) {
    std::string boards;
    for (const tiles::Puzzle& puzzle : puzzles) boards += puzzle.source.text + '\n';
    const Names arguments{"--file", "-", "--driver", "astar", "--threads", "1"};
    return support::run_process(support::build_path("bin/tiles"), arguments, boards).peak_bytes;
}

/// Calls `use(file, puzzles)` with those named, or with all of them.
void with_korf(benchmark::State& state, const Names& names, const auto& use) {
    const auto file = support::find_shared_data("tiles/korf100.tsv");
    if (!file) return bench::needs(state, "../shared/data/tiles");
    std::vector<tiles::Puzzle> puzzles = tiles::read_puzzles(common::read_text(*file));
    std::erase_if(puzzles,
                  [&](const auto& puzzle) { return !names.empty() && !std::ranges::count(names, puzzle.name); });
    use(file->string(), puzzles);
}

template <tiles::Guide Guide>
void against_ida_star(benchmark::State& state, const Names& names) {
    with_korf(state, names, [&](const std::string& file, const auto& puzzles) {
        const auto ours = [&] { return solve<Guide>(puzzles, ramify::ida_star, {.without = {"duplicates"}}); };
        bench::compare(
            state, [&] { return bench::timed(ours); }, [&] { return baseline_lengths("idastar", file, puzzles); });
    });
}

const Names ten{"2", "5", "6", "8", "20", "23", "34", "46", "62", "77"};

void tiles_ida_star(benchmark::State& state) {
    bench::row(state, "ida_star, ten of Korf's boards");
    bench::at_most(state, "ratio", 2.5);
    against_ida_star<tiles::Manhattan>(state, ten);
}

void tiles_astar(benchmark::State& state) {
    bench::row(state, "astar, ten of Korf's boards");
    bench::at_most(state, "ratio", 1.5);
    bench::at_most(state, "memory_ratio", 2);
    with_korf(state, ten, [&](const std::string& file, const auto& puzzles) {
        const std::size_t peak_bytes = peak_bytes_of_astar(puzzles);
        const auto ours = [&] {
            bench::Run run = bench::timed([&] { return solve<tiles::Manhattan>(puzzles, ramify::astar, {}); });
            run.peak_bytes = peak_bytes;
            return run;
        };
        bench::compare(state, ours, [&] { return baseline_lengths("astar", file, puzzles); });
    });
}

/// The baseline has only the Manhattan distance, and takes minutes.
void tiles_patterns_100(benchmark::State& state) {
    bench::row(state, "all 100 with pattern databases, building included");
    bench::at_most(state, "ratio", 0.2);
    against_ida_star<tiles::Databases>(state, {});
}

BENCHMARK(tiles_ida_star)->UseManualTime()->Iterations(3)->Unit(benchmark::kMillisecond);
BENCHMARK(tiles_astar)->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(tiles_patterns_100)->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
