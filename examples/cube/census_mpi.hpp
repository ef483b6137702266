// The census, shared among the ranks of an MPI program.
#pragma once

#include <ramify/mpi/result.hpp>

#include "cube/census.hpp"

namespace cube {

using SharedCensus = ramify::mpi::result<Census>;

SharedCensus shared_census_by_hash(Metric metric, const ramify::options& options);
SharedCensus shared_census_by_rank(Metric metric, const ramify::options& options);

}  // namespace cube
