#pragma once

#include <ramify/mpi/detail/driver.hpp>
#include <ramify/mpi/detail/sweep.hpp>
#include <ramify/search/bfs.hpp>

namespace ramify {

namespace detail::distributed {

struct bfs_spec : detail::bfs_spec, solver {
    static constexpr bool scores = false;
    template <class Context>
    using engine = sweep<Context, true>;

    static void describe(digest& /*unused*/, const settings& /*unused*/) {}
};

}  // namespace detail::distributed

namespace mpi {

// ramify::bfs with the states shared out among the ranks. All of them call it, and all get the result.
inline constexpr detail::distributed::driver<detail::distributed::bfs_spec> bfs;

}  // namespace mpi

}  // namespace ramify
