#pragma once

#include <ramify/detail/beam/engine.hpp>
#include <ramify/detail/driver.hpp>

#include <string_view>

namespace ramify {

namespace detail {

struct beam_spec : beam_family {
    static constexpr std::string_view name = "beam";
    template <class Context>
    using engine = beam_engine<Context, false>;
};

}  // namespace detail

// Keeps the best states of each layer. It still proves the optimum if nothing that it cut could have won.
inline constexpr detail::driver<detail::beam_spec> beam;

}  // namespace ramify
