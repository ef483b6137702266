#pragma once

#include <ramify/detail/engines/paths/all_paths.hpp>
#include <ramify/detail/run/driver.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct all_paths_spec : driver_spec {
    static constexpr std::string_view name = "all_paths";
    static constexpr bool knows_value_so_far = false;
    template <class Context>
    using engine = tie_finder<Context>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!has_peak<typename Facts::value>,
                       "all_paths needs values that add up, and a peak takes the largest edge");
        return driver_spec::refusal<Facts, Assert && !has_peak<typename Facts::value>>();
    }
};

}  // namespace detail

// Every best path: how many there are, the states on them, and the lines themselves, one at a time.
inline constexpr detail::driver<detail::all_paths_spec> all_paths;

}  // namespace ramify
