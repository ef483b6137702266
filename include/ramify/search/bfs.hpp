#pragma once

#include <ramify/detail/checkpoint/breadth_first.hpp>
#include <ramify/detail/engines/breadth_first.hpp>
#include <ramify/detail/run/driver.hpp>
#include <ramify/detail/threads/parallel_layers.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct bfs_spec : driver_spec {
    static constexpr std::string_view name = "bfs";
    template <class Context>
    using engine = breadth_first<Context, bfs_store<Context>, true>;
#ifndef RAMIFY_NO_THREADS
    template <class Engine>
    using parallel = parallel_layers<Engine>;
#endif
    template <class Run>
    using checkpointer = detail::checkpointer<Run>;
};

}  // namespace detail

// The fewest moves. With valued edges it goes through every layer under the bound, so it is still optimal.
inline constexpr detail::driver<detail::bfs_spec> bfs;

}  // namespace ramify
