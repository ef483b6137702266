#include <ramify/ramify.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>

#include "common/solver.hpp"
#include "mpi/ranks.hpp"
#include "tsptw/input.hpp"
#include "tsptw/model.hpp"
#include "tsptw/solve_mpi.hpp"

namespace {

using tsptw::Result;

/// In the file's own units.
common::Json to_json(const std::optional<tsptw::Time>& time, int decimals) {
    if (!time || decimals == 0) return time;
    return static_cast<double>(*time) / std::pow(10.0, decimals);
}

/// One line for each better tour.
void print_gap(const Result& result, int decimals) {
    const tsptw::Time cost = *result.value;
    const tsptw::Time bound = std::max<tsptw::Time>(result.bound.value_or(0), 0);
    const double gap = cost == 0 ? 0 : 100 * static_cast<double>(cost - bound) / static_cast<double>(cost);
    std::ostringstream line;
    line << "cost " << tsptw::to_text(cost, decimals) << ", bound " << tsptw::to_text(bound, decimals) << ", gap "
         << std::fixed << std::setprecision(2) << gap << "% ("
         << common::effort(result.stats.expanded, result.stats.seconds) << ")\n";
    common::clear_progress();
    std::cout << line.str() << std::flush;
}

ramify::mpi::result<Result> solve(const tsptw::Tables& tables, const auto& solver, [[maybe_unused]] bool shared,
                                  const auto& on_better) {
    if constexpr (common::built_with_mpi) {
        if (shared) return tsptw::solve_shared(tables, solver, on_better);
    }
    return {solver.solve(tsptw::problem(tables), on_better)};
}

}  // namespace

int main(int argc, char** argv) {
    common::Program program("tsptw", "Finds the shortest tour that serves every customer within their time window.");
    std::string file;
    program.argument("FILE", file, "The number of places, the matrix of travel times, and the windows");
    common::Solver solver(program, ramify::anytime_beam, ramify::beam, ramify::astar, ramify::dijkstra, ramify::bfs,
                          ramify::branch_and_bound, ramify::ida_star);
    common::Ranks ranks(program, argc, argv);

    return program.run(argc, argv, [&] {
        ranks.check(solver);
        const common::Text text = ranks.read_text(file);
        const tsptw::Instance instance = tsptw::read_instance(text);
        solver.identify({{"instance", text.digest()}});
        const tsptw::Tables tables(instance);
        solver.set_unit(std::pow(10.0, instance.decimals));
        const auto result = solve(tables, solver, ranks.wanted(), [&](const Result& better) {
            if (!solver.json()) print_gap(better, instance.decimals);
        });

        const std::string name = std::filesystem::path(file).filename().string();
        common::Outcome outcome = common::outcome(name, result, [](int customer) { return customer; });
        outcome.value = to_json(result.value, instance.decimals);
        outcome.bound = to_json(result.bound, instance.decimals);
        if (ranks.wanted()) outcome.extra.emplace_back("ranks", common::to_json(result.shares));
        solver.report(outcome, [&](std::ostream& out) {
            out << "tour 0";
            for (const int customer : result.moves) out << ' ' << customer;
            out << " 0\n" << common::printable(name) << ": cost " << tsptw::to_text(*result.value, instance.decimals);
        });
        return solver.exit_status();
    });
}
