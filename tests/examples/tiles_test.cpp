// The tiles program and its bounds, against published lengths and against a plain breadth-first search.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "support/examples.hpp"
#include "tiles/databases.hpp"
#include "tiles/input.hpp"
#include "tiles/manhattan.hpp"
#include "tiles/model.hpp"

namespace {

using nlohmann::json;
using tiles::Tiles;
using Strings = std::vector<std::string>;

const std::string toy = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0";

std::string text_of(const Tiles& board) {
    std::string text;
    for (const unsigned tile : board) text += std::to_string(tile) + ' ';
    return text;
}

/// False if the tile is not next to the blank.
bool slide(Tiles& board, unsigned tile) {
    const int side = board.size() == 9 ? 3 : 4;
    const auto from = std::ranges::find(board, tile) - board.begin();
    const auto to = std::ranges::find(board, 0U) - board.begin();
    if (std::abs(from / side - to / side) + std::abs(from % side - to % side) != 1) return false;
    std::iter_swap(board.begin() + from, board.begin() + to);
    return true;
}

std::map<Tiles, int> distances_from(const Tiles& goal, int radius) {
    std::map<Tiles, int> distances{{goal, 0}};
    std::vector<Tiles> layer{goal};
    for (int depth = 1; depth <= radius; ++depth) {
        for (const Tiles& board : std::exchange(layer, {})) {
            for (unsigned tile = 1; tile < goal.size(); ++tile) {
                Tiles next = board;
                if (slide(next, tile) && distances.emplace(next, depth).second) layer.push_back(next);
            }
        }
    }
    return distances;
}

void check_optimal(const json& answer, Tiles board, const Tiles& goal, int length) {
    INFO(text_of(board));
    CHECK(answer.at("status") == "optimal");
    CHECK(answer.at("value") == length);
    CHECK(answer.at("moves").size() == length);
    for (const unsigned tile : answer.at("moves")) REQUIRE(slide(board, tile));
    CHECK(board == goal);
}

/// Solves `count` of the boards in one run.
void check_sample(const std::map<Tiles, int>& distances, const Tiles& goal, std::size_t count, Strings arguments) {
    INFO(common::join(arguments, " "));
    std::vector<std::pair<Tiles, int>> sample;
    std::sample(distances.begin(), distances.end(), std::back_inserter(sample), count, std::mt19937(1));
    std::string list;
    for (const auto& each : sample) list += text_of(each.first) + '\n';
    arguments.insert(arguments.end(), {"--file", "-", "--goal", text_of(goal)});
    const auto answers = support::run_json("tiles", arguments, list);
    REQUIRE(answers.size() == count);
    for (std::size_t i = 0; i < count; ++i) check_optimal(answers[i], sample[i].first, goal, sample[i].second);
}

/// The bound never exceeds the distance, and a move leaves it as working it out afresh would.
void check_guide(const tiles::Guide auto& guide, const std::map<Tiles, int>& distances) {
    int faults = 0;
    for (const auto& each : distances) {
        const auto board = tiles::board(each.first, guide);
        faults += board.bound() > each.second || board.goal() != (each.second == 0);
        board.predecessors(guide, [&](const auto& next, tiles::Direction /*direction*/) {
            Tiles moved = each.first;
            slide(moved, tiles::nibble(next.key(), board.blank));
            faults += next.bound() != tiles::board(moved, guide).bound();
        });
    }
    CHECK(faults == 0);
}

}  // namespace

TEST_CASE("all of Korf's instances get their published lengths") {
    const auto file = support::shared_data("tiles/korf100.tsv");
    if (!file) return;
    const auto rows = support::read_table(*file);
    const auto answers = support::run_json("tiles", {"--file", *file, "--heuristic", "patterns"});
    REQUIRE(answers.size() == 100);
    const auto check = [&](const json& answer, const auto& row) {
        check_optimal(answer, tiles::parse_tiles(row.at("tiles")), tiles::ordered(16), std::stoi(row.at("optimal")));
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
        CHECK(answers[i].at("name") == rows[i].at("id"));
        check(answers[i], rows[i]);
    }
    for (const std::size_t easy : {12U, 42U, 55U, 79U}) {
        const auto& row = rows[easy - 1];
        for (const char* driver : {"ida_star", "astar"}) {
            check(support::run_json("tiles", {row.at("tiles"), "--driver", driver}).at(0), row);
        }
    }
}

TEST_CASE("the 8-puzzle agrees with a breadth-first search") {
    const Tiles goal = tiles::ordered(9);
    const auto distances = distances_from(goal, 40);
    REQUIRE(distances.size() == 181'440);

    Tiles board = goal;
    int faults = 0;
    do {
        faults += tiles::solvable(board, goal) != distances.contains(board);
    } while (std::ranges::next_permutation(board).found);
    CHECK(faults == 0);

    check_guide(tiles::Manhattan(goal), distances);
    check_guide(tiles::Databases(goal), distances);
    for (const char* heuristic : {"manhattan", "patterns"}) {
        for (const char* driver : {"ida_star", "astar", "bidirectional", "bfs", "dijkstra", "anytime_beam"}) {
            check_sample(distances, goal, 8, {"--heuristic", heuristic, "--driver", driver});
        }
    }
    check_sample(distances, goal, 8, {"--without", "never-undo", "--with", "duplicates"});
}

TEST_CASE("the goal may have its blank anywhere") {
    std::mt19937 random(2);
    for (std::size_t blank = 0; blank < 9; ++blank) {
        Tiles goal = tiles::ordered(9);
        std::shuffle(goal.begin() + 1, goal.end(), random);
        std::swap(goal[0], goal[blank]);
        const auto distances = distances_from(goal, 14);
        check_guide(tiles::Databases(goal), distances);
        check_sample(distances, goal, 20, {});
    }
    const Tiles goal = tiles::parse_tiles(toy);
    const auto distances = distances_from(goal, 13);
    check_sample(distances, goal, 100, {});
    check_sample(distances, goal, 100, {"--heuristic", "patterns"});
}

TEST_CASE("a board that cannot be solved needs no search") {
    const auto answers =
        support::run_json("tiles", {"0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15", "--heuristic", "patterns"});
    CHECK(answers.at(0).at("status") == "infeasible");
    CHECK(answers.at(0).at("value").is_null());
    CHECK(answers.at(0).at("moves") == json::array());
    CHECK(answers.at(0).at("stats").at("expanded") == 0);

    const auto finished = support::run("tiles", {toy});
    CHECK(finished.status == 0);
    CHECK(finished.out.find("no solution") != std::string::npos);
    CHECK(finished.err.find("--goal \"" + toy + '"') != std::string::npos);
    CHECK(support::run_json("tiles", {toy, "--goal", toy}).at(0).at("value") == 0);
}

TEST_CASE("a limit stops a search with a bound") {
    const auto finished =
        support::run("tiles", {"15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0", "--time-limit", "0.05", "--json"});
    CHECK(finished.status == 3);
    CHECK(json::parse(finished.out).at("stopped") == "time_limit");
    CHECK(json::parse(finished.out).at("bound") >= 58);  // the Manhattan distance
}

TEST_CASE("a board may be typed in many ways") {
    for (const Strings& typed : std::vector<Strings>{{"1", "4", "2", "3", "0", "5", "6", "7", "8"},
                                                     {"1,4,2,3,0,5,6,7,8"},
                                                     {"[[1, 4, 2], [3, 0, 5], [6, 7, 8]]"},
                                                     {"[1,4,2,3,0,5,6,7,8]"},
                                                     {"1 4 2\n3 _ 5\n6 7 8"}}) {
        CAPTURE(typed[0]);
        CHECK(support::run_json("tiles", typed).at(0).at("moves") == json{4, 1});
    }
    const auto answers = support::run_json("tiles", {"--file", "-"},
                                           "Puzzles for May 2024\r\n\r\n(1 4 2)(3 0 5)(6 7 8) \r\n# the other size\r\n"
                                           "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
    REQUIRE(answers.size() == 2);
    CHECK(answers[0].at("name") == "1");
    CHECK(answers[0].at("value") == 2);
    CHECK(answers[1].at("value") == 1);
    CHECK(support::run("tiles", {"1 4 2 3 0 5 6 7 8"}).out.starts_with("1: 2 moves, sliding 4 1 (optimal"));
}

TEST_CASE("a file may have a line for each row of a board") {
    const auto answers = support::run_json("tiles", {"--file", "-"},
                                           "1 4 2\n3 _ 5\n6 7 8\n\n1 0 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15\n");
    REQUIRE(answers.size() == 2);
    CHECK(answers[0].at("moves") == json{4, 1});
    CHECK(answers[1].at("name") == "2");
    CHECK(answers[1].at("moves") == json{1});
}

TEST_CASE("a file may give a board's size, number or goal") {
    const auto solve = [](const std::string& file) { return support::run_json("tiles", {"--file", "-"}, file).at(0); };
    CHECK(solve("3\n1 4 2\n3 0 5\n6 7 8\n").at("value") == 2);
    const json numbered = solve("7   1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n");
    CHECK(numbered.at("name") == "7");
    CHECK(numbered.at("value") == 1);

    const std::string with_goal = "1 2 3 4 5 6 7 0 8\nGoal: 1 2 3 4 5 6 7 8 0\n";
    CHECK(solve(with_goal).at("moves") == json{8});
    support::check_refused(support::run("tiles", {"--file", "-", "--goal", "0 1 2 3 4 5 6 7 8"}, with_goal),
                           "another goal than --goal");
}

TEST_CASE("bad input is refused") {
    const auto refused = [](const Strings& arguments, const std::string& cause, const std::string& input = "") {
        support::check_refused(support::run("tiles", arguments, input), cause);
    };
    refused({"0 1 2 3 4 5 6 7 7"}, "tile 7 appears twice");
    refused({"1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"}, "9 or 16 numbers, with 0 for the blank, not 15");
    refused({"1 2 3 4 5 6 7 8 9"}, "from 0 to 8, not \"9\"");
    refused({"0 1 2 3 4 5 6 7 8", "--goal", toy}, "the board has 9 cells, but the goal has 16");
    refused({toy, "--goal", "1 2"}, "--goal: a board has");
    refused({"--file", "-"}, ":2: a tile must be", toy + "\n0 1 2 3 4 5 6 7 8.5\n");
    refused({"--file", "-"}, ":1: a tile must be", "O 1 2 3 4 5 6 7 8\n" + toy);
    refused({"--file", "-"}, ":1: a board has 9 or 16 numbers", "1 4 2\n3 0\n6 7 8\n");
    refused({toy, "--goal", "0", "1", "2", "3", "4", "5", "6", "7", "8"}, "--goal takes a whole board in quotes");
    refused({"boards.txt"}, "for a file, use --file");
    refused({}, "give either a board");
}
