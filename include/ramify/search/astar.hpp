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
};

}  // namespace detail

// Best value so far plus estimate() first, or plus bound(). Reopens states, so the bound need not be consistent.
inline constexpr detail::driver<detail::astar_spec> astar;

}  // namespace ramify
