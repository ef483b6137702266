// The search for a tour, shared among the ranks of an MPI program.
#pragma once

#include <functional>
#include <ramify/mpi/result.hpp>
#include <ramify/result.hpp>

#include "common/runner.hpp"
#include "tsptw/model.hpp"

namespace tsptw {

using Result = ramify::result<Tour, Time, int>;

/// With the driver, the width and the limits that the user gave.
ramify::mpi::result<Result> solve_shared(const Tables& tables, const common::Runner& runner,
                                         const std::function<void(const Result&)>& on_better);

}  // namespace tsptw
