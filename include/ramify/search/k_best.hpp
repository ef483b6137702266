#pragma once

#include <ramify/detail/engines/paths/k_best.hpp>
#include <ramify/detail/run/driver.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct k_best_spec : driver_spec {
    static constexpr std::string_view name = "k_best";
    static constexpr bool knows_value_so_far = false;
    using settings = k_best_settings;
    template <class Context>
    using engine = path_ranker<Context>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!has_peak<typename Facts::value>,
                       "k_best needs values that add up, and a peak takes the largest edge");
        return driver_spec::refusal<Facts, Assert && !has_peak<typename Facts::value>>();
    }
};

}  // namespace detail

// k_best(problem, k): the k best paths that visit no key twice.
inline constexpr detail::driver<detail::k_best_spec> k_best;

}  // namespace ramify
