#pragma once

#include <ramify/detail/engines/paths/bidirectional.hpp>
#include <ramify/detail/run/driver.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct bidirectional_spec : driver_spec {
    static constexpr std::string_view name = "bidirectional";
    static constexpr bool knows_value_so_far = false;
    template <class Context>
    using engine = bidirectional_engine<Context>;

    template <class Facts, bool Assert>
    static constexpr std::string_view refusal() {
        RAMIFY_REQUIRE(!Facts::maximising, "bidirectional cannot maximise");
        RAMIFY_REQUIRE(Facts::has_predecessors, "bidirectional needs predecessors(emit)");
        RAMIFY_REQUIRE(Facts::has_targets, "bidirectional needs .targets(...) to search back from");
        RAMIFY_REQUIRE(!Facts::has_dominance, "bidirectional cannot honour dominates(), as its ends meet by key");
        RAMIFY_REQUIRE(!Facts::rule_facts::any(rule_kind::rewrite),
                       "bidirectional cannot honour a rewrite, which has no way back");
        return {};
    }
};

}  // namespace detail

// From the starts and the targets at once, always at the end that has fewer states waiting. No edge may be negative.
inline constexpr detail::driver<detail::bidirectional_spec> bidirectional;

}  // namespace ramify
