#pragma once

#include <ramify/detail/engines/depth_first.hpp>
#include <ramify/detail/engines/depth_first/passes.hpp>
#include <ramify/detail/run/driver.hpp>
#include <ramify/detail/threads/parallel_depth_first.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct ida_star_spec : driver_spec {
    static constexpr std::string_view name = "ida_star";
    using settings = depth_first_settings;
    template <class Context>
    using engine = depth_first<Context, true>;
#ifndef RAMIFY_NO_THREADS
    template <class Engine>
    using parallel = parallel_depth_first<Engine>;
#endif

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(
            !Facts::misnames_bound,
            "heuristic() is no hook: call it bound() if it never overrates the way to a goal, or else estimate()");
        RAMIFY_REQUIRE(Facts::limited, "ida_star needs a bound() to maximise");
        return driver_spec::refusal<Facts, Assert && Facts::limited>();
    }
};

}  // namespace detail

// Depth first under a threshold on value so far plus bound(), loosened pass by pass. Best when few values occur.
inline constexpr detail::driver<detail::ida_star_spec> ida_star;

}  // namespace ramify
