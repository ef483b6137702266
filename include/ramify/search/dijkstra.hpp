#pragma once

#include <ramify/detail/checkpoint/best_first.hpp>
#include <ramify/detail/engines/best_first.hpp>
#include <ramify/detail/run/driver.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct dijkstra_spec : driver_spec {
    static constexpr std::string_view name = "dijkstra";
    template <class Context>
    using engine = best_first<Context, false>;
    template <class Run>
    using checkpointer = detail::checkpointer<Run>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::maximising,
                       "dijkstra cannot maximise, because a state's first value would not be its best: use astar");
        return driver_spec::refusal<Facts, Assert && !Facts::maximising>();
    }
};

}  // namespace detail

// Least value so far first. A bound() only prunes.
inline constexpr detail::driver<detail::dijkstra_spec> dijkstra;

}  // namespace ramify
