// The blueprints against baselines/blueprints.cpp, and what it costs that prunings can be switched and are counted.
#include <benchmark/benchmark.h>

#include <ramify/search/astar.hpp>
#include <ramify/search/branch_and_bound.hpp>
#include <ramify/search/search.hpp>
#include <string>
#include <vector>

#include "baseline.hpp"
#include "blueprints/input.hpp"
#include "blueprints/model.hpp"

namespace blueprints {

// Jump, with its default rules written into successors. It has the same linkage, which matters to inlining.
struct BuiltIn : Plan {
    [[gnu::always_inline]] void successors(const Blueprint& b, auto&& emit) const {
#pragma GCC unroll 4
        for (const Robot robot : {geode, obsidian, clay, ore}) {
            const Build move = soonest(b, robot);
            if (move.minutes >= left || robot_cap.function(b, *this, move) || needless_robot.function(b, *this, move))
                continue;
            BuiltIn next{{after(b, move)}};
            stock_trim.function(b, next);
            emit(next, geodes_from(move), move);
        }
    }
    auto key() const { return Jump{*this}.key(); }
    bool dominates(const BuiltIn& other) const { return Jump{*this}.dominates(Jump{other}); }
};

}  // namespace blueprints

namespace {

using namespace blueprints;

std::string path_of(const std::string& name) {
    return support::source_path("examples/blueprints/data/" + name + ".txt");
}

// Like the baseline, one solver goes through all the blueprints `passes` times, keeping its memory but no result.
template <class Model>
bench::Run solve_all(auto driver, const std::vector<Prices>& all, int minutes, int passes) {
    std::vector<int> geodes(all.size());
    const ramify::options options;
    bench::Run run = bench::timed([&] {
        Blueprint blueprint(all.front());
        const auto problem = ramify::problem(Model{{{minutes}}}, blueprint);
        auto search = ramify::search(driver, problem);
        for (std::size_t i = 0; i < all.size() * static_cast<std::size_t>(passes); ++i) {
            blueprint = Blueprint(all[i % all.size()]);
            search.reset(problem);
            geodes[i % all.size()] = search.run(options).value.value_or(-1);
        }
        return "";
    });
    for (std::size_t i = 0; i < all.size(); ++i)
        run.answer += std::to_string(all[i].id) + ' ' + std::to_string(geodes[i]) + '\n';
    return run;
}

void against_baseline(benchmark::State& state, const std::string& name, int minutes) {
    bench::row(state, name + ", " + std::to_string(minutes) + " minutes");
    bench::at_most(state, "ratio", 1.7);
    const auto all = read_blueprints(common::read_text(path_of(name)));
    const int passes = minutes == 24 ? 10 : 1;
    bench::compare(
        state, [&] { return solve_all<Jump>(ramify::astar, all, minutes, passes); },
        [&] {
            return bench::baseline("blueprints", {path_of(name), std::to_string(minutes), std::to_string(passes)});
        });
}

// Here the baseline is BuiltIn.
void switchable(benchmark::State& state, auto driver, int minutes) {
    bench::row(state, std::string(driver.name) + ", " + std::to_string(minutes) + " minutes");
    bench::at_most(state, "ratio", 1.05);
    const auto all = read_blueprints(common::read_text(path_of("usual_200")));
    bench::compare(
        state, [&] { return solve_all<Jump>(driver, all, minutes, 1); },
        [&] { return solve_all<BuiltIn>(driver, all, minutes, 1); });
}

void often(benchmark::internal::Benchmark* registered) {
    registered->UseManualTime()->Iterations(25)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(against_baseline, usual_24, "usual_200", 24)->Apply(often);
BENCHMARK_CAPTURE(against_baseline, usual_32, "usual_200", 32)->Apply(often);
BENCHMARK_CAPTURE(against_baseline, wide_24, "wide_100", 24)->Apply(often);
BENCHMARK_CAPTURE(against_baseline, wide_32, "wide_100", 32)->Apply(often);
BENCHMARK_CAPTURE(switchable, astar, ramify::astar, 32)->Apply(often);
BENCHMARK_CAPTURE(switchable, branch_and_bound, ramify::branch_and_bound, 27)->Apply(often);

}  // namespace
