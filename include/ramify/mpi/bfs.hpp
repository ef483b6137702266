#pragma once

#include <ramify/mpi/detail/driver.hpp>
#include <ramify/mpi/detail/layers.hpp>
#include <ramify/search/bfs.hpp>

namespace ramify::detail::distributed {

struct bfs_spec : shard_spec<detail::bfs_spec> {
    template <class Context, class Model = typename Context::model_type>
    using store = std::conditional_t<Model::template has<resource_hook>, node_layers<Context>, bfs_store<Context>>;
    template <class Context>
    using engine = layered_engine<breadth_first<Context, store<Context>, true>, true>;
};

}  // namespace ramify::detail::distributed

namespace ramify::mpi {

// ramify::bfs with the states shared out among the ranks. All of them call it, and all get the result.
inline constexpr detail::distributed::driver<detail::distributed::bfs_spec> bfs;

}  // namespace ramify::mpi
