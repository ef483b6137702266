#include <ramify/ramify.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iomanip>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/solver.hpp"
#include "grid/input.hpp"
#include "grid/model.hpp"
#include "grid/picture.hpp"

namespace {

using grid::Map;
using grid::Query;
using grid::Walker;
using Result = ramify::result<Walker, Walker::value_type, Walker::move_type>;

struct Request {
    std::string map;
    std::string scenario;
    std::optional<std::size_t> query;
    std::optional<std::string> picture;
};

/// The same problem, with hooks that note in `trace`, if there is one, each cell that they are asked about.
auto traced_problem(const Map& map, const Query& query, grid::Trace* trace) {
    const auto note = [trace](const grid::Trip& trip, const Walker& walker) {
        if (trace != nullptr) trace->expanded[trip.map->index(walker.cell)] = true;
    };
    return grid::problem(map, query)
        .successors([note](const grid::Trip& trip, const Walker& walker, auto&& emit) {
            note(trip, walker);
            walker.successors(trip, emit);
        })
        .predecessors([note](const grid::Trip& trip, const Walker& walker, auto&& emit) {
            note(trip, walker);
            walker.predecessors(trip, emit);
        });
}

/// A search would find this out only after visiting all that it can reach.
bool plainly_impossible(const Map& map, const Query& query) {
    return map.terrain(query.start) == grid::Terrain::wall || map.terrain(query.start) != map.terrain(query.goal);
}

Result no_route() {
    Result result;
    result.status = ramify::status::infeasible;
    return result;
}

void report(common::Runner& runner, std::size_t number, const Query& query, const Result& result) {
    common::Outcome outcome =
        common::outcome(common::to_text(number), result, [](std::size_t step) { return grid::steps[step].name; });
    if (result.value) outcome.value = grid::in_cells(*result.value);
    if (result.bound) outcome.bound = grid::in_cells(*result.bound);
    runner.report(outcome, [&](std::ostream& out) {
        out << number << ": from " << query.start.x << ',' << query.start.y << " to " << query.goal.x << ','
            << query.goal.y << ", length " << std::fixed << std::setprecision(5) << grid::in_cells(*result.value);
    });
}

void save_picture(const std::string& path, const Map& map, grid::Trace& trace, const Result& result) {
    for (const Walker& walker : result.path) trace.route.push_back(walker.cell);
    std::ofstream file(path);
    grid::draw(file, map, trace);
    if (!file.flush()) throw common::InputError(path, 0, "cannot be written");
}

void check(const Request& request, std::size_t queries) {
    if (request.query > queries) {
        throw common::InputError(
            request.scenario, 0,
            "has no query " + common::to_text(*request.query) + "; the last is " + common::to_text(queries));
    }
    if (!request.picture) return;
    if (!request.query && queries > 1) throw common::InputError("--draw shows one query: choose it with --query N");
    if (!common::lower(*request.picture).ends_with(".svg")) {
        throw common::InputError("--draw writes SVG, so the name of the file must end in .svg");
    }
}

/// The map, and the digest of its text.
std::pair<Map, std::uint64_t> load_map(const std::string& path) {
    const common::Text text = common::read_text(path, grid::max_map_mebibytes);
    return {grid::read_map(text), text.digest()};
}

Result route(const Map& map, std::uint64_t digest, const Query& query, grid::Trace* trace, auto& solver) {
    if (plainly_impossible(map, query)) return no_route();
    solver.identify({{"map", digest}, {"from", map.index(query.start)}, {"to", map.index(query.goal)}});
    return solver.solve_to(Walker{query.goal}, traced_problem(map, query, trace));
}

void answer(const Request& request, auto& solver) {
    if (request.map == "-" && request.scenario == "-") throw common::InputError("only one file can be standard input");
    const auto [map, digest] = load_map(request.map);
    const std::vector<Query> queries = grid::read_queries(common::read_text(request.scenario), map);
    check(request, queries.size());

    const std::size_t last = request.query.value_or(queries.size());
    for (std::size_t number = request.query.value_or(1); number <= last && solver.may_go_on(); ++number) {
        const Query& query = queries[number - 1];
        grid::Trace trace{query, std::vector<std::atomic<bool>>(request.picture ? map.size() : 0)};
        const Result result = route(map, digest, query, request.picture ? &trace : nullptr, solver);
        if (request.picture) save_picture(*request.picture, map, trace, result);
        report(solver, number, query, result);
    }
}

}  // namespace

int main(int argc, char** argv) {
    common::Program program("grid", "Finds shortest routes on a map in the format of the Moving AI benchmarks.");
    Request request;
    program.argument("MAP", request.map, "The map");
    program.argument("SCEN", request.scenario, "The scenario: one query a line");
    program.number("--query", request.query, 1, 100'000'000, "Answer only this query; the first is 1");
    program.option("--draw", "FILE.svg", request.picture, "Draw the query, with the expanded cells and the route");
    common::Solver solver(program, ramify::astar, ramify::dijkstra, ramify::bidirectional, ramify::bfs, ramify::beam,
                          ramify::anytime_beam, ramify::ida_star, ramify::branch_and_bound);
    solver.set_unit(grid::straight);

    return program.run(argc, argv, [&] {
        answer(request, solver);
        return solver.exit_status();
    });
}
