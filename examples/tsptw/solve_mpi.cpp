#include "tsptw/solve_mpi.hpp"

#include <ramify/mpi/anytime_beam.hpp>
#include <ramify/mpi/bfs.hpp>

namespace tsptw {

ramify::mpi::result<Result> solve_shared(const Tables& tables, const common::Runner& runner,
                                         const std::function<void(const Result&)>& on_better) {
    if (runner.driver() == ramify::mpi::anytime_beam.name) {
        return ramify::mpi::anytime_beam(problem(tables), {.width = runner.width()}, runner.options(), on_better);
    }
    if (runner.driver() == ramify::mpi::bfs.name) return ramify::mpi::bfs(problem(tables), runner.options(), on_better);
    throw common::InputError("--mpi works with --driver anytime_beam or bfs, not " + runner.driver());
}

}  // namespace tsptw
