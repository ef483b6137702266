#pragma once

#include <ramify/mpi/detail/beam.hpp>
#include <ramify/mpi/detail/driver.hpp>
#include <ramify/search/anytime_beam.hpp>

namespace ramify::detail::distributed {

struct anytime_beam_spec : shard_spec<detail::anytime_beam_spec> {
    static constexpr bool indexed = false;
    template <class Context>
    using engine = widening_beam<Context>;
};

}  // namespace ramify::detail::distributed

namespace ramify::mpi {

// ramify::anytime_beam with each layer shared out among the ranks: the width and the quotas are those of all together.
// All ranks call it, and all get the result.
inline constexpr detail::distributed::driver<detail::distributed::anytime_beam_spec> anytime_beam;

}  // namespace ramify::mpi
