#include "cube/census_mpi.hpp"

#include <ramify/mpi/explore.hpp>

namespace cube {

SharedCensus shared_census_by_hash(Metric metric, const ramify::options& options) {
    const auto all =
        ramify::mpi::explore(ramify::problem(Packed(identity), metric),
                             {.keep = ramify::keep::counts, .reserve = order_count * twist_count}, options);
    return {{all.layers, all.stopped, all.stats}, all.shares};
}

SharedCensus shared_census_by_rank(Metric metric, const ramify::options& options) {
    const auto all =
        ramify::mpi::explore(ramify::problem(Ranked{}, Tables{metric}), {.keep = ramify::keep::counts}, options);
    return {{all.layers, all.stopped, all.stats}, all.shares};
}

}  // namespace cube
