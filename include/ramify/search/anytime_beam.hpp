#pragma once

#include <ramify/detail/checkpoint/beam.hpp>
#include <ramify/detail/run/driver.hpp>
#include <ramify/search/beam.hpp>
#include <string_view>

namespace ramify {

namespace detail {

struct anytime_beam_spec : beam_spec {
    static constexpr std::string_view name = "anytime_beam";
    template <class Context>
    using engine = beam_engine<Context, true>;
    template <class Run>
    using checkpointer = detail::checkpointer<Run>;
};

}  // namespace detail

// A beam that doubles its width until it has proved the optimum or is stopped.
inline constexpr detail::driver<detail::anytime_beam_spec> anytime_beam;

}  // namespace ramify
