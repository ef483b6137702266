#include <iomanip>
#include <iostream>
#include <numeric>
#include <optional>
#include <ramify/ramify.hpp>
#include <string>
#include <utility>
#include <vector>

#include "common/solver.hpp"
#include "cube/census_mpi.hpp"
#include "cube/input.hpp"
#include "cube/model.hpp"
#include "cube/net.hpp"
#include "mpi/ranks.hpp"

namespace cube {
namespace {

constexpr const char* three_faces = "Solutions turn only U, F and L: on this cube that is the same as D, B and R.\n";

struct Arguments {
    std::optional<std::string> scramble;
    std::optional<std::string> file;
    std::optional<std::string> facelets;
    std::string metric = "qtm";
    std::string table = "rank";

    Metric chosen_metric() const { return metric == "qtm" ? Metric::quarter_turn : Metric::half_turn; }
};

std::vector<Task> read_tasks(const Arguments& given) {
    if (given.scramble.has_value() + given.file.has_value() + given.facelets.has_value() != 1) {
        throw common::InputError("solve takes one of a scramble, --file and --facelets (see --help)");
    }
    if (given.file || given.scramble == "-") return read_scrambles(common::read_text(given.file.value_or("-")));
    if (given.scramble)
        return {{*given.scramble, common::Line{"the scramble", 0, *given.scramble}.parse(read_scramble)}};
    return {{*given.facelets, common::Line{"--facelets", 0, common::plain(*given.facelets)}.parse(read_facelets)}};
}

void print_solution(std::ostream& out, const std::vector<Turn>& turns, Metric metric) {
    out << "solved in "
        << common::count_of(std::ssize(turns), metric == Metric::quarter_turn ? "quarter turn" : "turn");
    if (!turns.empty()) out << ':';
    for (const Turn turn : turns) out << ' ' << name(turn);
}

int solve(const Arguments& given, auto& solver) {
    const std::vector<Task> tasks = read_tasks(given);
    const Puzzle puzzle{{given.chosen_metric()}};
    bool explained = false;
    for (const Task& task : tasks) {
        if (!solver.may_go_on()) break;
        solver.identify({{"cube", common::Json::array(task.cube.stickers)}, {"metric", given.metric}});
        const auto scrambled = problem(task.cube.stickers, puzzle);
        // With nothing to beat, a depth-first search would wander for a million turns before it met the solved cube.
        const bool depth_first = solver.driver() == ramify::branch_and_bound.name;
        const auto result = solver.solve(depth_first ? scrambled.cutoff(most_turns_needed + 1) : scrambled);
        solver.report(task.name, result, name, [&](std::ostream& out) {
            if (tasks.size() == 1) out << net(task.cube, common::use_colour()) << '\n';
            if (!std::exchange(explained, true)) out << three_faces;
            if (tasks.size() > 1) out << task.name << ": ";
            print_solution(out, result.moves, given.chosen_metric());
        });
    }
    return solver.exit_status();
}

void print_census(const Census& census) {
    std::cout << "depth      cubes\n";
    for (std::size_t depth = 0; depth < census.layers.size(); ++depth) {
        std::cout << std::setw(5) << depth << std::setw(11) << common::with_commas(census.layers[depth]) << '\n';
    }
    const bool whole = census.stopped == ramify::stopped::finished;
    std::cout << "total" << std::setw(11)
              << common::with_commas(std::reduce(census.layers.begin(), census.layers.end())) << " ("
              << (whole ? "complete" : common::why_stopped(census.stopped)) << "; "
              << common::effort(census.stats.expanded, census.stats.seconds) << ")\n";
}

int inspect_census(const Arguments& given, common::Runner& runner) {
    const Metric metric = given.chosen_metric();
    const auto census = [&](const auto& /*problem*/, const ramify::options& options) {
        return (given.table == "rank" ? census_by_rank : census_by_hash)(metric, options);
    };
    if (given.table == "rank") {
        runner.inspect(ramify::problem(Ranked{}, Tables{metric}), census);
    } else {
        runner.inspect(ramify::problem(Packed(identity), metric), census);
    }
    runner.report({.name = "census"}, {});
    return runner.exit_status();
}

SharedCensus take_census(const Arguments& given, const ramify::options& options, [[maybe_unused]] bool shared) {
    const bool by_rank = given.table == "rank";
    if constexpr (common::built_with_mpi) {
        if (shared) return (by_rank ? shared_census_by_rank : shared_census_by_hash)(given.chosen_metric(), options);
    }
    return {(by_rank ? census_by_rank : census_by_hash)(given.chosen_metric(), options)};
}

int count(const Arguments& given, common::Runner& runner, const common::Ranks& ranks) {
    ranks.check(runner);
    runner.identify({{"table", given.table}, {"metric", given.metric}});
    if (runner.inspecting()) return inspect_census(given, runner);
    const SharedCensus census = take_census(given, runner.options(), ranks.wanted());
    runner.conclude(census.stopped, census.stats);
    if (runner.json()) {
        using common::Json;
        Json::Members members{{"layers", Json::array(census.layers)},
                              {"stopped", to_string(census.stopped)},
                              {"stats", common::to_json(census.stats)}};
        if (ranks.wanted()) members.emplace_back("ranks", common::to_json(census.shares));
        std::cout << Json::object(members).text() << '\n';
    } else {
        print_census(census);
    }
    return census.stopped == ramify::stopped::finished ? common::exit_answered : common::exit_unanswered;
}

}  // namespace
}  // namespace cube

int main(int argc, char** argv) {
    cube::Arguments given;
    common::Program program("cube", "Solves the 2x2x2 cube in the fewest turns, or counts its positions.");

    auto solve = program.subcommand("solve", "Find a shortest solution");
    solve.phrase("SCRAMBLE", given.scramble, "Moves such as \"R U2 F'\", or - to read them from standard input");
    solve.option("--file", "FILE", given.file, "One scramble a line, or a table with a column called scramble");
    solve.option("--facelets", "LETTERS", given.facelets, "24 colours: the faces U R F D L B, each row by row");

    auto census = program.subcommand("census", "Count the positions at each distance from solved");
    census.choice("--table", given.table, {"rank", "hash"}, "A bit for each position, or a hash table");

    for (auto command : {solve, census}) {
        command.choice("--metric", given.metric, {"qtm", "htm"}, "Whether a half turn is two moves or one");
    }
    common::Solver solver(solve, ramify::bidirectional, ramify::bfs, ramify::dijkstra, ramify::astar, ramify::ida_star,
                          ramify::branch_and_bound, ramify::beam, ramify::anytime_beam);
    common::Runner counter(census, {"explore"});
    common::Ranks ranks(census, argc, argv);

    return program.run(argc, argv, [&] {
        if (solve.chosen()) return cube::solve(given, solver);
        if (census.chosen()) return cube::count(given, counter, ranks);
        throw common::InputError("expected solve or census (see --help)");
    });
}
