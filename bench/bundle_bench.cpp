// The size of contest bundles, and the speed of the bot's when it is built as CodinGame builds it.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "page.hpp"
#include "support/process.hpp"

namespace {

std::string output_of(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                      const std::string& input = "") {
    const auto finished = support::run_process(program, arguments, input);
    if (finished.status != 0) throw std::runtime_error(finished.err);
    return finished.out;
}

std::string bundle(const std::string& source, const std::string& limit) {
    return support::run_process(support::source_path("dev"), {"bundle", support::source_path(source), "--limit", limit})
        .out;
}

/// What the referee sent to player 0 in a recorded game.
std::string referee_input() {
    std::ifstream trace(support::source_path("examples/photosynthesis/data/game04.txt"));
    std::string sent;
    std::string block;
    for (std::string line; std::getline(trace, line);) {
        if (line.starts_with("P0 ") && line != "P0 -") sent += block;
        if (line.starts_with('P')) {
            block.clear();
        } else if (!line.starts_with("GAME") && !line.starts_with("TURN")) {
            block += line + '\n';
        }
    }
    return sent;
}

/// Builds the bot, and returns the best time in which it plays the game.
double seconds_to_play(const std::filesystem::path& compiler, const std::string& entry, const std::string& level) {
    const std::string program = support::build_path("bundle_bench_program");
    output_of(compiler, {"-std=c++20", level, "-static-libgcc", "-x", "c++", "-", "-o", program}, entry);
    const std::string input = referee_input();
    double best = std::numeric_limits<double>::max();
    for (int run = 0; run < 3; ++run) {
        const auto began = std::chrono::steady_clock::now();
        output_of(program, {"--node-limit", "5000"}, input);
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    }
    return best;
}

void small_beam(benchmark::State& state) {
    bench::row(state, "a five-line beam");
    bench::at_most(state, "characters", 40'000);
    for ([[maybe_unused]] auto each : state) {
        state.counters["characters"] = static_cast<double>(bundle("tests/bundle/small_beam.cpp", "40000").size());
    }
}

void bot(benchmark::State& state) {
    const auto compiler = support::build_path("platforms/gcc_11/usr/bin/x86_64-linux-gnu-g++-11");
    if (!std::filesystem::exists(compiler)) {
        bench::needs(state, "g++ 11, which ./dev platforms gcc_11 unpacks");
        return;
    }
    bench::row(state, "the Photosynthesis bot");
    bench::at_most(state, "characters", 65'000);
    for ([[maybe_unused]] auto each : state) {
        const std::string entry = bundle("examples/photosynthesis/bot.cpp", "65000");
        state.counters["characters"] = static_cast<double>(entry.size());
        state.counters["ratio"] = seconds_to_play(compiler, entry, "-O0") / seconds_to_play(compiler, entry, "-O2");
    }
}

BENCHMARK(small_beam)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(bot)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
