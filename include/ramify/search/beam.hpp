#pragma once

#include <ramify/detail/engines/beam.hpp>
#include <ramify/detail/engines/beam/passes.hpp>
#include <ramify/detail/run/driver.hpp>
#include <ramify/detail/threads/parallel_beam.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct beam_spec : driver_spec {
    static constexpr std::string_view name = "beam";
    using settings = beam_settings;
    template <class Context>
    using engine = beam_engine<Context, false>;
#ifndef RAMIFY_NO_THREADS
    template <class Engine>
    using parallel = parallel_beam<Engine>;
#endif

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::has_preview || (Facts::beam_in_place && !Facts::has_niche &&
                                               !Facts::rule_facts::any(rule_kind::drop_state)),
                       "score_after needs moves, apply and undo, and no hook or rule that looks at the next state: "
                       "successors, dominates, niche, drop_state, rewrite");
        return {};
    }
};

}  // namespace detail

// Keeps the best states of each layer. It still proves the optimum if nothing that it cut could have won.
inline constexpr detail::driver<detail::beam_spec> beam;

}  // namespace ramify
