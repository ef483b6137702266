// A search of each kind that a checkpoint can hold, for the tests and the fuzzer. The files in tests/checkpoints were
// written by these, so their behaviour must not change.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ramify/search/anytime_beam.hpp>
#include <ramify/search/astar.hpp>
#include <ramify/search/bfs.hpp>
#include <ramify/search/dijkstra.hpp>
#include <ramify/search/explore.hpp>
#include <string>

#include "support/saved_models.hpp"

namespace saved {

template <class State>
Outcome explored(const Land& land, const ramify::explore_settings& settings, const ramify::options& options) {
    const auto found = support::adjustable(ramify::explore)(ramify::problem(State{}, land), settings, options);
    std::string words = std::to_string(found.table.size()) + " in layers";
    for (const std::size_t layer : found.layers) words += " " + std::to_string(layer);
    if (settings.keep != ramify::keep::counts && options.without.empty()) {
        std::uint64_t sum = 0;
        for (const auto& [state, value] : found.table) {
            sum = sum * 31 + state.place +
                  1000 * static_cast<std::uint64_t>(found.table.value(state).value_or(value + 1));
        }
        words += " table " + std::to_string(sum);
        if (settings.keep == ramify::keep::paths) words += words_for(found.table.path(State{land.size / 2}));
    }
    return {words, found.stopped, found.stats};
}

template <const auto& Driver>
Outcome without_ranks(const Land& land, const ramify::options& options) {
    return plainly<Driver, Walk>({land.size, land.seed, false}, options);
}

template <class State, ramify::keep Keep, bool Ranked = true>
Outcome exploring(const Land& land, const ramify::options& options) {
    return explored<State>({land.size, land.seed, Ranked}, {.keep = Keep}, options);
}

inline Outcome weighted(const Land& land, const ramify::options& options) {
    return solved(ramify::astar(ramify::problem(Trip{}, land), {.weight = 3}, options));
}

inline Outcome with_quotas(const Land& land, const ramify::options& options) {
    return solved(
        support::adjustable(ramify::anytime_beam)(ramify::problem(Trip{}, land), {.quotas = {1, 1}}, options));
}

struct Search {
    const char* name;
    Outcome (*run)(const Land&, const ramify::options&);
};

inline constexpr std::array<Search, 21> searches{{
    {"bfs", plainly<ramify::bfs, Trip>},
    {"bfs_ranks", plainly<ramify::bfs, Walk>},
    {"bfs_ranks_valued", plainly<ramify::bfs, Drive>},
    {"bfs_hashes", without_ranks<ramify::bfs>},
    {"bfs_resource", plainly<ramify::bfs, Haul<false>>},
    {"bfs_resource_layers", plainly<ramify::bfs, Haul<true>>},
    {"dijkstra", plainly<ramify::dijkstra, Walk>},
    {"dijkstra_hashes", without_ranks<ramify::dijkstra>},
    {"astar", plainly<ramify::astar, Trip>},
    {"astar_weight", weighted},
    {"astar_strings", plainly<ramify::astar, Tally>},
    {"anytime_beam", plainly<ramify::anytime_beam, Trip>},
    {"anytime_beam_quotas", with_quotas},
    {"anytime_beam_in_place", plainly<ramify::anytime_beam, Ride>},
    {"explore_valued", exploring<Trip, ramify::keep::paths>},
    {"explore_valued_counts", exploring<Trip, ramify::keep::counts>},
    {"explore_paths", exploring<Walk, ramify::keep::paths, false>},
    {"explore_keys", exploring<Walk, ramify::keep::counts, false>},
    {"explore_rank_paths", exploring<Walk, ramify::keep::paths>},
    {"explore_rank_values", exploring<Walk, ramify::keep::values>},
    {"explore_rank_counts", exploring<Walk, ramify::keep::counts>},
}};

}  // namespace saved
