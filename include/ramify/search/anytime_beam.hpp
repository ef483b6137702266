#pragma once

#include <ramify/detail/beam/engine.hpp>
#include <ramify/detail/checkpoint/beam.hpp>
#include <ramify/detail/checkpoint/keeper.hpp>
#include <ramify/detail/driver.hpp>

#include <string_view>

namespace ramify {

namespace detail {

struct anytime_beam_spec : beam_family, checkpointed {
    static constexpr std::string_view name = "anytime_beam";
    template <class Context>
    using engine = beam_engine<Context, true>;
};

}  // namespace detail

// A beam that doubles its width until it has proved the optimum or is stopped.
inline constexpr detail::driver<detail::anytime_beam_spec> anytime_beam;

}  // namespace ramify
