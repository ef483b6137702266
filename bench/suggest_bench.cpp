// What suggest finds in the naive models over 20 seeds, and what that saves astar.
#include <benchmark/benchmark.h>

#include <ramify/inspect/suggest.hpp>
#include <ramify/search/astar.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <ctime>
#include <string>
#include <string_view>

#include "page.hpp"
#include "support/naive.hpp"

namespace {

using namespace naive;

constexpr std::uint64_t seeds = 20;

/// Roles have a letter for each field: k is in the key, . is ignored, and + and - are resources.
struct Truth {
    std::string_view wanted;   ///< must be found, apart from k
    std::string_view allowed;  ///< may be
    std::size_t pairs = 0;
    double found_in = seeds;
    double saving = 0;
};

std::string roles_of(const auto& found, std::size_t fields) {
    std::string roles(fields, 'k');
    for (const std::size_t field : found.ignorable) roles[field] = '.';
    for (const auto& each : found.resources) roles[each.field] = each.more_is_better ? '+' : '-';
    return roles;
}

template <class Problem>
auto with_roles(const Problem& problem, const std::string& roles) {
    using State = typename Problem::state_type;
    using Fields = std::array<int, sizeof(State) / sizeof(int)>;
    const auto key = [roles](const State& state) {
        auto fields = std::bit_cast<Fields>(state);
        for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = roles[i] == 'k' ? fields[i] : 0;
        return fields;
    };
    const auto resource = [roles](const State& state) {
        auto fields = std::bit_cast<Fields>(state);
        for (std::size_t i = 0; i < fields.size(); ++i) fields[i] *= int{roles[i] == '+'} - int{roles[i] == '-'};
        return fields;
    };
    return problem.key(key).resource(resource);
}

/// The naive search may be stopped, so both figures are lower bounds.
void measure_saving(benchmark::State& state, const auto& problem, const std::string& roles) {
    const ramify::stats before = ramify::astar(problem, {.node_limit = 10'000'000}).stats;
    const ramify::stats after = ramify::astar(with_roles(problem, roles)).stats;
    state.counters["saving"] = static_cast<double>(before.expanded) / static_cast<double>(after.expanded);
    state.counters["speed_up"] = before.seconds / after.seconds;
}

template <bool HasSaving>
void run(benchmark::State& state, const std::string& name, const Truth& truth, auto make) {
    bench::row(state, name);
    bench::at_least(state, "found", truth.found_in);
    bench::at_most(state, "false", 0);
    bench::at_most(state, "slowest", 3);
    if (HasSaving) bench::at_least(state, "saving", truth.saving);
    for ([[maybe_unused]] auto iteration : state) {
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            const auto problem = make(seed);
            const std::clock_t began = std::clock();
            const auto found = ramify::suggest(problem, {.seed = seed});
            const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
            const std::string roles = roles_of(found, truth.allowed.size());
            bool all = found.move_pairs.size() == truth.pairs;
            for (std::size_t i = 0; i < roles.size(); ++i) {
                all = all && (truth.wanted[i] == 'k' || roles[i] == truth.wanted[i]);
                state.counters["false"] += roles[i] != 'k' && roles[i] != truth.allowed[i] && truth.allowed[i] != '.';
            }
            state.counters["found"] += all;
            state.counters["slowest"] = std::max<double>(state.counters["slowest"], seconds);
            if constexpr (HasSaving) {
                if (seed == 1) measure_saving(state, problem, roles);
            }
        }
    }
}

/// Prices that yield no geode are drawn again: obsidian is then of no use, so other roles are true.
auto factory(std::uint64_t seed) {
    Random random{seed};
    const auto from = [&](int least, std::size_t count) { return least + random.below(count); };
    for (;;) {
        const std::array prices{from(2, 3), from(2, 3), from(2, 3), from(5, 16), from(2, 3), from(7, 14)};
        auto problem = ramify::problem(Factory{}, std::apply(blueprint, prices));
        if (ramify::astar(with_roles(problem, "k+++.kkkk")).value > 0) return problem;
    }
}

template <Sack Kind>
auto knapsack(std::uint64_t seed) {
    return ramify::problem(Knapsack<Kind>{0, items(seed).capacity}, items(seed));
}

void suggest_in(benchmark::State& state) {
    const auto always = [](const auto& problem) { return [=](std::uint64_t /*seed*/) { return problem; }; };
    const auto tour = [](std::uint64_t seed) { return ramify::problem(Tour<true>{}, cities(seed)); };
    const auto no_waiting = [](std::uint64_t seed) { return ramify::problem(Tour<false>{}, cities(seed, 18, 300)); };
    const std::string keys(54, 'k');
    const auto only_pairs = [&](std::size_t fields, std::size_t pairs) {
        return Truth{keys, std::string_view(keys).substr(0, fields), pairs};
    };
    switch (state.range()) {
        case 0:
            return run<true>(state, "blueprints: the three stocks", {"k+++kkkkk", "k+++.++++", 0, 15, 30}, factory);
        case 1:
            return run<true>(state, "knapsack", {"k+.", "k+.", 0, seeds, 1000}, knapsack<Sack::plain>);
        case 2:
            return run<false>(state, "exact knapsack", {"kk.", "kk."}, knapsack<Sack::exact>);
        case 3:
            return run<false>(state, "knapsack with a conflict", {"kkk", "k+k"}, knapsack<Sack::conflict>);
        case 4:
            return run<true>(state, "TSPTW", {"kk-", "kk-", 0, seeds, 1.5}, tour);
        case 5:
            return run<false>(state, "TSPTW without waiting", {"kkk", "kkk"}, no_waiting);
        case 6:
            return run<false>(state, "15-puzzle: 4 pairs", only_pairs(17, 4),
                              always(ramify::problem(Tiles{}, Nothing{})));
        case 7:
            return run<false>(state, "3x3x3 cube: 81 pairs", only_pairs(54, 81),
                              always(ramify::problem(solved_cube(), turns())));
        default:
            return run<false>(state, "pancakes: 9 pairs", only_pairs(10, 9),
                              always(ramify::problem(Pancakes{}, Nothing{})));
    }
}

BENCHMARK(suggest_in)->DenseRange(0, 8)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
