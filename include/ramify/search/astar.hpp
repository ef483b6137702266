#pragma once

#include <ramify/detail/checkpoint/best_first.hpp>
#include <ramify/detail/engines/best_first.hpp>
#include <ramify/detail/run/driver.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct astar_spec : driver_spec {
    static constexpr std::string_view name = "astar";
    using settings = astar_settings;
    template <class Context>
    using engine = best_first<Context, true>;
    template <class Run>
    using checkpointer = detail::checkpointer<Run>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(
            !Facts::misnames_bound,
            "heuristic() is no hook: call it bound() if it never overrates the way to a goal, or else estimate()");
        return driver_spec::refusal<Facts, Assert>();
    }
};

}  // namespace detail

// Best value so far plus estimate() first, or plus bound(). Reopens states, so the bound need not be consistent.
inline constexpr detail::driver<detail::astar_spec> astar;

}  // namespace ramify
