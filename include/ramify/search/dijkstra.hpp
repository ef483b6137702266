#pragma once

#include <ramify/detail/best_first.hpp>
#include <ramify/detail/checkpoint/graph.hpp>
#include <ramify/detail/checkpoint/keeper.hpp>
#include <ramify/detail/driver.hpp>

#include <string_view>

namespace ramify {

namespace detail {

struct dijkstra_spec : checkpointed {
    static constexpr std::string_view name = "dijkstra";
    using settings = no_settings;
    template <class Context>
    using engine = best_first<Context, false>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::maximising,
                       "dijkstra cannot maximise, because a state's first value would not be its best: use astar");
        return goal_seeker::refusal<Facts, Assert && !Facts::maximising>();
    }
};

}  // namespace detail

// Least value so far first. A bound() only prunes.
inline constexpr detail::driver<detail::dijkstra_spec> dijkstra;

}  // namespace ramify
