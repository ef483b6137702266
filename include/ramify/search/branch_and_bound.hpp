#pragma once

#include <ramify/detail/depth_first/engine.hpp>
#include <ramify/detail/driver.hpp>

#include <string_view>

namespace ramify {

namespace detail {

struct branch_and_bound_spec : goal_seeker {
    static constexpr std::string_view name = "branch_and_bound";
    using settings = depth_first_settings;
    template <class Context>
    using engine = depth_first<Context, false>;
};

}  // namespace detail

// Depth first in little memory, trying children in the order in which they are emitted.
inline constexpr detail::driver<detail::branch_and_bound_spec> branch_and_bound;

}  // namespace ramify
