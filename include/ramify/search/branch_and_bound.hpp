#pragma once

#include <ramify/detail/engines/depth_first.hpp>
#include <ramify/detail/engines/depth_first/passes.hpp>
#include <ramify/detail/run/driver.hpp>
#include <ramify/detail/threads/parallel_depth_first.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct branch_and_bound_spec : driver_spec {
    static constexpr std::string_view name = "branch_and_bound";
    using settings = depth_first_settings;
    template <class Context>
    using engine = depth_first<Context, false>;
#ifndef RAMIFY_NO_THREADS
    template <class Engine>
    using parallel = parallel_depth_first<Engine>;
#endif
};

}  // namespace detail

// Depth first in little memory, trying children in the order in which they are emitted.
inline constexpr detail::driver<detail::branch_and_bound_spec> branch_and_bound;

}  // namespace ramify
