#pragma once

#include <ramify/detail/best_first.hpp>
#include <ramify/detail/checkpoint/graph.hpp>
#include <ramify/detail/checkpoint/keeper.hpp>
#include <ramify/detail/driver.hpp>
#include <ramify/settings.hpp>

#include <string_view>

namespace ramify {

namespace detail {

struct astar_spec : goal_seeker, checkpointed {
    static constexpr std::string_view name = "astar";
    using settings = astar_settings;
    template <class Context>
    using engine = best_first<Context, true>;
};

}  // namespace detail

// Best value so far plus estimate() first, or plus bound(). Reopens states, so the bound need not be consistent.
inline constexpr detail::driver<detail::astar_spec> astar;

}  // namespace ramify
