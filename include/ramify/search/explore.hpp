#pragma once

#include <ramify/detail/checkpoint/explore.hpp>
#include <ramify/detail/engines/explore/explorer.hpp>
#include <ramify/detail/run/driver.hpp>
#include <ramify/detail/threads/parallel_layers.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct explore_spec : driver_spec {
    static constexpr std::string_view name = "explore";
    using settings = explore_settings;
    template <class Context>
    using engine = explorer<Context>;
#ifndef RAMIFY_NO_THREADS
    template <class Engine>
    using parallel = parallel_layers<Engine>;
#endif
    template <class Run>
    using checkpointer = detail::checkpointer<Run>;

    static constexpr bool rules_on = false;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        return {};
    }
};

}  // namespace detail

// Everything that can be reached: layer sizes, and a table to query or iterate. It ignores goals and bounds,
// and applies only the rules that are named in `with`.
inline constexpr detail::driver<detail::explore_spec> explore;

// What explore returns for a problem or a bare state.
template <class Problem>
using exploration_for = detail::exploration<detail::context<detail::problem_t<Problem>>>;

}  // namespace ramify
