#include <ramify/ramify.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <concepts>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/solver.hpp"
#include "tiles/databases.hpp"
#include "tiles/input.hpp"
#include "tiles/manhattan.hpp"
#include "tiles/model.hpp"

namespace {

using tiles::Puzzle;
using tiles::Tiles;

struct Request {
    std::optional<std::string> tiles;
    std::optional<std::string> file;
    std::optional<std::string> goal;
    std::string heuristic = "manhattan";
};

/// One word, with something in it that no board has.
bool looks_like_file(const std::string& typed) {
    const auto foreign = [](unsigned char c) { return c == '.' || (std::isalpha(c) != 0 && c != 'x' && c != 'X'); };
    return typed.find_first_of(" ,\n") == std::string::npos && std::ranges::any_of(typed, foreign);
}

std::vector<Puzzle> puzzles_of(const Request& request) {
    // Without quotes, all but the goal's first number are taken for more of the board.
    if (request.goal && common::to_number<int>(*request.goal)) {
        throw common::InputError("--goal takes a whole board in quotes, such as --goal \"1 2 3 4 5 6 7 8 0\"");
    }
    if (request.tiles.has_value() == request.file.has_value()) {
        throw common::InputError("give either a board, such as 1 4 2 3 0 5 6 7 8, or --file FILE");
    }
    if (request.file || *request.tiles == "-")
        return tiles::read_puzzles(common::read_text(request.file.value_or("-")));
    const common::Line typed{"TILES", 0, *request.tiles};
    if (looks_like_file(typed.text))
        typed.refuse(common::quote(typed.text) + " is not a board; for a file, use --file");
    return {{"1", typed.parse(tiles::parse_tiles), typed}};
}

Tiles goal_of(const Request& request, const Puzzle& puzzle) {
    Tiles goal = puzzle.goal.value_or(tiles::ordered(puzzle.tiles.size()));
    if (request.goal) goal = common::Line{"--goal", 0, *request.goal}.parse(tiles::parse_tiles);
    if (puzzle.goal && goal != *puzzle.goal) puzzle.source.refuse("the file gives this board another goal than --goal");
    if (goal.size() != puzzle.tiles.size()) {
        puzzle.source.refuse("the board has " + common::to_text(puzzle.tiles.size()) + " cells, but the goal has " +
                             common::to_text(goal.size()));
    }
    return goal;
}

/// Most people mean the goal with the blank last, and half of all 15-puzzles can reach only that one.
void hint_at_other_goal(const Puzzle& puzzle) {
    Tiles blank_last = tiles::ordered(puzzle.tiles.size());
    std::ranges::rotate(blank_last, blank_last.begin() + 1);
    if (!tiles::solvable(puzzle.tiles, blank_last)) return;
    std::cerr << "tiles: the goal has the blank first. For the blank last, which this board can reach, add --goal \"";
    for (const unsigned tile : blank_last) std::cerr << tile << (tile == 0 ? "\"\n" : " ");
}

template <tiles::Guide Guide>
Guide guide_to(const Tiles& goal, unsigned threads) {
    if constexpr (std::same_as<Guide, tiles::Databases>) {
        return Guide(goal, threads);
    } else {
        return Guide(goal);
    }
}

template <tiles::Guide Guide>
void solve(const Puzzle& puzzle, const Tiles& goal, const Guide& guide, auto& solver) {
    const auto result = solver.solve_to(tiles::board(goal, guide), tiles::problem(puzzle.tiles, guide));

    std::vector<unsigned> slid;  // people name a move by its tile
    for (std::size_t i = 1; i < result.path.size(); ++i) {
        slid.push_back(tiles::nibble(result.path[i].key(), result.path[i - 1].blank));
    }
    const auto blank_goes = [](tiles::Direction way) {  // as an audit names a move
        return std::array{"up", "left", "right", "down"}[static_cast<std::size_t>(way)];
    };
    common::Outcome outcome = common::outcome(puzzle.name, result, blank_goes);
    outcome.moves = common::Json::array(slid);
    solver.report(outcome, [&](std::ostream& out) {
        out << common::printable(puzzle.name) << ": " << common::count_of(*result.value, "move");
        if (!slid.empty()) out << ", sliding";
        for (const unsigned tile : slid) out << ' ' << tile;
    });
}

template <tiles::Guide Guide>
void solve_all(const Request& request, auto& solver) {
    const std::vector<Puzzle> puzzles = puzzles_of(request);
    for (const Puzzle& puzzle : puzzles) goal_of(request, puzzle);  // any refusal comes before the first answer

    std::map<Tiles, Guide> guides;  // by goal, each built when it is first needed
    bool may_hint = !request.goal;
    for (const Puzzle& puzzle : puzzles) {
        if (!solver.may_go_on()) break;
        const Tiles goal = goal_of(request, puzzle);
        if (tiles::solvable(puzzle.tiles, goal)) {
            solver.identify({{"tiles", common::Json::array(puzzle.tiles)},
                             {"goal", common::Json::array(goal)},
                             {"heuristic", request.heuristic}});
            if (!guides.contains(goal)) guides.emplace(goal, guide_to<Guide>(goal, solver.threads()));
            solve(puzzle, goal, guides.at(goal), solver);
            continue;
        }
        solver.report(
            {.name = puzzle.name, .status = ramify::status::infeasible, .moves = common::Json::array(Tiles{})}, {});
        if (!puzzle.goal && std::exchange(may_hint, false)) hint_at_other_goal(puzzle);
    }
}

}  // namespace

int main(int argc, char** argv) {
    common::Program program("tiles", "Solves the 15-puzzle and the 8-puzzle in the fewest moves.");
    Request request;
    program.phrase("TILES", request.tiles, "A board, row by row, with 0 for the blank");
    program.option("--file", "FILE", request.file, "A list of boards, or a table with a column named tiles");
    program.option("--goal", "TILES", request.goal, "The board to reach, if it is not 0 1 2 ...");
    program.choice("--heuristic", request.heuristic, {"manhattan", "patterns"},
                   "The bound; patterns take a moment to build, and then search far faster");
    common::Solver solver(program, ramify::ida_star, ramify::astar, ramify::bidirectional, ramify::bfs,
                          ramify::dijkstra, ramify::branch_and_bound, ramify::beam, ramify::anytime_beam);

    return program.run(argc, argv, [&] {
        // With never-undo, the shortest cycle has twelve moves: too rare to be worth looking for on the path.
        if (solver.driver() == ramify::ida_star.name) solver.prefer_without("duplicates");
        if (request.heuristic == "patterns") {
            solve_all<tiles::Databases>(request, solver);
        } else {
            solve_all<tiles::Manhattan>(request, solver);
        }
        return solver.exit_status();
    });
}
