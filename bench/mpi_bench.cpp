// How evenly four ranks share a search, what they send, and what memory each needs against one process. These are
// counts, so they do not depend on how many cores there are.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "page.hpp"
#include "support/process.hpp"

namespace {

using Words = std::vector<std::string>;

constexpr int ranks = 4;
constexpr double mebibyte = 1 << 20;

/// The values of all members of this name in a line of output: the total, if there is one, and then each rank's.
std::vector<double> figures(const std::string& json, const std::string& name) {
    const std::string key = '"' + name + "\":";
    std::vector<double> found;
    for (auto at = json.find(key); at != std::string::npos; at = json.find(key, at + 1)) {
        found.push_back(std::stod(json.substr(at + key.size(), 32)));
    }
    return found;
}

double of_fullest_rank(const std::string& json, const std::string& name) {
    const std::vector<double> all = figures(json, name);
    return *std::max_element(all.end() - ranks, all.end());
}

double of_all_ranks(const std::string& json, const std::string& name) {
    const std::vector<double> all = figures(json, name);
    return std::accumulate(all.end() - ranks, all.end(), 0.0);
}

/// The layers of a census, or the value of a tour.
std::string answer(const std::string& json) {
    const bool census = json.find("\"layers\"") != std::string::npos;
    const std::size_t from = json.find(census ? "\"layers\"" : "\"value\"");
    return json.substr(from, json.find(census ? ']' : ',', from) - from);
}

void compare(benchmark::State& state, const std::string& example, Words words) {
    const std::string program = support::build_path("bin/" + example).string();
    words.insert(words.end(), {"--json", "--threads", "1"});
    if (support::run_process(program, {words.front(), "--mpi", "--audit"}).err.find("without MPI") != std::string::npos)
        return bench::needs(state, "MPI");
    Words launch{std::to_string(ranks), program, "--mpi"};
    launch.insert(launch.end() - 1, words.begin(), words.end());

    for ([[maybe_unused]] auto iteration : state) {
        const support::Finished alone = support::run_process(program, words);
        const support::Finished shared = support::run_process(support::source_path("tests/mpi/launch"), launch);
        if (alone.status != 0 || shared.status != 0 || answer(alone.out) != answer(shared.out)) {
            state.SkipWithError("the answer differs from that of one process");
            break;
        }
        const std::string& json = shared.out;
        state.SetIterationTime(figures(json, "seconds").front());
        const double peak = of_fullest_rank(json, "peak_bytes");
        state.counters["balance"] = of_fullest_rank(json, "expanded") * ranks / of_all_ranks(json, "expanded");
        state.counters["bytes_per_state_sent"] = of_all_ranks(json, "bytes_sent") / of_all_ranks(json, "states_sent");
        state.counters["bytes_per_state_expanded"] = of_all_ranks(json, "bytes_sent") / of_all_ranks(json, "expanded");
        state.counters["rank_MiB"] = peak / mebibyte;
        state.counters["memory_share"] = peak * ranks / figures(alone.out, "peak_bytes").front();
        state.counters["resident_MiB"] = static_cast<double>(shared.peak_bytes) / mebibyte;
    }
    bench::at_most(state, "memory_share", 1.3);
}

void census(benchmark::State& state, const std::string& table) {
    bench::row(state, "cube census, table by " + table + ", 4 ranks");
    compare(state, "cube", {"census", "--table", table});
}

void tour(benchmark::State& state, const std::string& instance, const std::string& flag, const std::string& value) {
    bench::row(state, "tsptw " + instance + ' ' + flag + ' ' + value + ", 4 ranks");
    const auto file = support::find_shared_data("tsptw/" + instance);
    if (!file) return bench::needs(state, "../shared/data/tsptw");
    compare(state, "tsptw", {file->string(), flag, value});
}

void once(benchmark::internal::Benchmark* registered) {
    registered->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(census, hash, "hash")->Apply(once);
BENCHMARK_CAPTURE(census, rank, "rank")->Apply(once);
BENCHMARK_CAPTURE(tour, bfs, "rc_202.1.txt", "--driver", "bfs")->Apply(once);
BENCHMARK_CAPTURE(tour, wide_beam, "n40w180.001.txt", "--width", "100000")->Apply(once);
BENCHMARK_CAPTURE(tour, narrow_beam, "n40w180.001.txt", "--width", "1")->Apply(once);

}  // namespace
