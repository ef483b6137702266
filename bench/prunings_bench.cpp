// Every pruning of every example. Each benchmark switches one, and is named after what it does to it. The time is with
// that switch. The counters compare the run that has the pruning on with the run that has it off.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <ramify/ramify.hpp>
#include <random>
#include <string>
#include <vector>

#include "blueprints/input.hpp"
#include "blueprints/model.hpp"
#include "cube/input.hpp"
#include "cube/model.hpp"
#include "grid/model.hpp"
#include "page.hpp"
#include "photosynthesis/maps.hpp"
#include "photosynthesis/model.hpp"
#include "starcraft/model.hpp"
#include "support/process.hpp"
#include "tiles/manhattan.hpp"
#include "tiles/model.hpp"
#include "tsptw/model.hpp"

namespace {

using Ablate = std::function<ramify::ablation(const ramify::ablate_settings&, const ramify::options&)>;

void measure(benchmark::State& state, const Ablate& ablate, const ramify::stats::pruning& pruning,
             const std::string& example) {
    for ([[maybe_unused]] auto iteration : state) {
        const auto rows = ablate({.among = {std::string(pruning.name)}}, {.time_limit = std::chrono::seconds(1)}).rows;
        const auto& on = pruning.on ? rows.front() : rows.back();
        const auto& off = pruning.on ? rows.back() : rows.front();
        const auto hits = std::ranges::find(on.prunings, pruning.name, &ramify::stats::pruning::name)->hits;
        state.SetIterationTime(rows.back().seconds);
        state.counters["expanded"] = static_cast<double>(on.expanded);
        state.counters["saved"] = 100 * (1 - static_cast<double>(on.expanded) / static_cast<double>(off.expanded));
        state.counters["hits"] = static_cast<double>(hits);

        std::string work = example + ": " + std::string(pruning.name);
        if (rows.back().changed > 0) work += " (changes an answer)";
        if (rows.back().limited > 0) work += " (at least)";
        bench::row(state, work);
    }
}

// Whatever the problems refer to must live as long as the program.
void add(const std::string& example, auto driver, auto problems) {
    const Ablate ablate = [=](const ramify::ablate_settings& settings, const ramify::options& options) {
        return ramify::ablate(driver, problems, settings, options);
    };
    const ramify::ablation glance = ablate({}, {.node_limit = 0});
    for (const ramify::stats::pruning& pruning : glance.rows.front().prunings) {
        const std::string name = example + (pruning.on ? "/without/" : "/with/") + std::string(pruning.name);
        auto* added = benchmark::RegisterBenchmark(name.c_str(), measure, ablate, pruning, example);
        added->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
    }
}

template <class Model>
auto blueprints_at_24() {
    const auto file = common::read_text(support::source_path("examples/blueprints/data/usual_200.txt"));
    std::vector<decltype(ramify::problem(Model{}, std::declval<blueprints::Blueprint>()))> problems;
    for (const auto& prices : blueprints::read_blueprints(file)) {
        problems.push_back(ramify::problem(Model{{{24}}}, blueprints::Blueprint(prices)));
    }
    return problems;
}

// Thirty places along a street, each open for a while around the time at which a walk in order would reach it.
tsptw::Instance street() {
    constexpr std::size_t places = 30;
    std::mt19937 random(1);
    std::vector<tsptw::Time> where(places);
    for (auto& place : where) place = static_cast<tsptw::Time>(random() % 50);
    tsptw::Instance instance{tsptw::Square<tsptw::Time>(places), {{0, 10'000}}};
    for (std::size_t from = 0; from < places; ++from) {
        for (std::size_t to = 0; to < places; ++to) instance.travel(from, to) = std::abs(where[from] - where[to]) + 5;
    }
    tsptw::Time time = 0;
    for (std::size_t place = 1; place < places; ++place) {
        time += instance.travel(place - 1, place);
        instance.windows.push_back({std::max<tsptw::Time>(0, time - 80), time + 80});
    }
    return instance;
}

grid::Map scattered_walls() {
    constexpr int side = 256;
    std::mt19937 random(1);
    std::vector<grid::Terrain> terrain(std::size_t{side} * side);
    for (auto& cell : terrain) cell = random() % 5 == 0 ? grid::Terrain::wall : grid::Terrain::land;
    for (const std::size_t corner : {0U, 1U, side * side - 2U, side * side - 1U}) terrain[corner] = grid::Terrain::land;
    return {side, side, terrain};
}

bool add_all() {
    add("blueprints_jump", ramify::astar, blueprints_at_24<blueprints::Jump>());
    add("blueprints_minute", ramify::astar, blueprints_at_24<blueprints::Minute>());

    static const cube::Tables turns{cube::Metric::quarter_turn};
    static const cube::Puzzle puzzle{turns};
    add("cube", ramify::astar, cube::problem(cube::read_scramble("R U2 F' R2 U' F R' U F2").stickers, puzzle));

    static const starcraft::Rules rules({.units = 24, .zerglings = 16, .deadline = 60});
    add("starcraft_exact", ramify::bfs, ramify::problem(starcraft::Exact{}, rules));
    add("starcraft_spend_all", ramify::astar, ramify::problem(starcraft::SpendAll{}, rules));

    static const auto game = photosynthesis::new_game(1);
    static const photosynthesis::Outlook outlook(photosynthesis::recipe, game, photosynthesis::days, {});
    const auto beam = [](const auto& problem, const ramify::options& options) {
        return ramify::beam(problem, {.width = 150, .quotas = {0, 50}}, options);
    };
    add("photosynthesis", beam, ramify::problem(photosynthesis::Line(outlook, game), outlook));

    static const tsptw::Instance instance = street();
    static const tsptw::Tables tables(instance);
    add("tsptw", ramify::anytime_beam, tsptw::problem(tables));

    static const tiles::Manhattan manhattan(tiles::ordered(tiles::cells));
    add("tiles", ramify::ida_star, tiles::problem({6, 8, 12, 3, 10, 2, 5, 1, 4, 14, 13, 7, 9, 0, 15, 11}, manhattan));

    static const grid::Map map = scattered_walls();
    add("grid", ramify::astar, grid::problem(map, {{0, 0}, {255, 255}}));
    return true;
}

[[maybe_unused]] const bool added = add_all();

}  // namespace
