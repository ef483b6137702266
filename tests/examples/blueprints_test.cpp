#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "support/examples.hpp"

namespace {

using Costs = std::array<int, 6>;  // in the order of the puzzle's text
using Arguments = std::vector<std::string>;

std::string text_of(const Costs& c, int id = 1) {
    const auto n = [&](std::size_t i) { return std::to_string(c[i]); };
    return "Blueprint " + std::to_string(id) + ": Each ore robot costs " + n(0) + " ore. Each clay robot costs " +
           n(1) + " ore. Each obsidian robot costs " + n(2) + " ore and " + n(3) + " clay. Each geode robot costs " +
           n(4) + " ore and " + n(5) + " obsidian.\n";
}

const std::string samples = text_of({4, 2, 3, 14, 2, 7}, 1) + text_of({2, 3, 3, 8, 3, 12}, 2);

std::string data(const std::string& name) { return support::source_path("examples/blueprints/data/" + name).string(); }

// The rules as the puzzle words them: four stocks, then four counts of robots.
using Game = std::array<int, 8>;

// A robot of 4 only waits. False if the robot cannot be paid for.
bool play_minute(Game& game, const Costs& c, std::size_t robot) {
    const std::array<std::array<int, 3>, 5> prices{{{c[0]}, {c[1]}, {c[2], c[3]}, {c[4], 0, c[5]}, {}}};
    for (std::size_t m = 0; m < 3; ++m) {
        game[m] -= prices[robot][m];
        if (game[m] < 0) return false;
    }
    for (std::size_t m = 0; m < 4; ++m) game[m] += game[4 + m];
    if (robot < 4) ++game[4 + robot];
    return true;
}

int brute_force(const Costs& costs, int minutes) {
    std::set<Game> games{{0, 0, 0, 0, 1}};
    for (int minute = 0; minute < minutes; ++minute) {
        std::set<Game> next;
        for (const Game& game : games) {
            for (std::size_t robot = 0; robot < 5; ++robot) {
                if (Game after = game; play_minute(after, costs, robot)) next.insert(after);
            }
        }
        games.swap(next);
    }
    return std::ranges::max(games, {}, [](const Game& game) { return game[3]; })[3];
}

int play(const nlohmann::json& moves, const Costs& costs, int minutes) {
    const std::map<nlohmann::json, std::size_t> robots{
        {"ore", 0}, {"clay", 1}, {"obsidian", 2}, {"geode", 3}, {nullptr, 4}};
    Game game{0, 0, 0, 0, 1};
    for (const auto& move : moves) {
        for (int wait = 1; wait < move["minutes"]; ++wait) play_minute(game, costs, 4);
        REQUIRE(play_minute(game, costs, robots.at(move["robot"])));
        minutes -= move["minutes"].get<int>();
    }
    REQUIRE(minutes >= 0);
    return game[3] + minutes * game[7];
}

void check_file(const std::string& name, const std::string& minutes, Arguments arguments, std::size_t count) {
    arguments.insert(arguments.end(), {data(name + ".txt"), "--minutes", minutes, "--first", std::to_string(count)});
    const auto results = support::run_json("blueprints", arguments);
    const auto expected = support::read_table(data(name + ".expected.tsv"));
    REQUIRE(results.size() == std::min(count, expected.size()));
    for (std::size_t i = 0; i < results.size(); ++i) {
        INFO(name, " ", minutes, " minutes, blueprint ", i + 1, " ", nlohmann::json(arguments).dump());
        CHECK(results[i]["status"] == "optimal");
        CHECK(results[i]["value"] == std::stoi(expected[i].at("geodes_" + minutes)));
    }
}

}  // namespace

TEST_CASE("every row of the data, by both models") {
    for (const std::string model : {"jump", "minute"}) {
        for (const std::string name : {"usual_200", "wide_100"}) {
            for (const std::string minutes : {"24", "32"}) check_file(name, minutes, {"--model", model}, 200);
        }
    }
}

TEST_CASE("every exact driver agrees") {
    for (const std::string driver : {"bfs", "branch_and_bound", "ida_star", "anytime_beam"}) {
        for (const std::string model : {"jump", "minute"}) {
            check_file("usual_200", "24", {"--model", model, "--driver", driver}, 50);
            check_file("wide_100", "24", {"--model", model, "--driver", driver}, 50);
        }
        check_file("usual_200", "32", {"--driver", driver}, 5);
    }
    check_file("usual_200", "24", {"--bound", "simple"}, 20);
}

TEST_CASE("random cheap blueprints match brute force, and their plans can be played") {
    std::mt19937 random(19);
    std::vector<Costs> all(40);
    std::string text;
    std::vector<int> expected;
    for (Costs& costs : all) {
        for (int& cost : costs) cost = 1 + static_cast<int>(random() % 3);
        expected.push_back(brute_force(costs, 12));
        text += text_of(costs, static_cast<int>(expected.size()));
    }
    CHECK(std::ranges::max(expected) > 5);
    for (const std::string model : {"jump", "minute"}) {
        const auto results = support::run_json("blueprints", {"-", "--minutes", "12", "--model", model}, text);
        REQUIRE(results.size() == all.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            CHECK(results[i]["value"] == expected[i]);
            CHECK(play(results[i]["moves"], all[i], 12) == expected[i]);
        }
    }
}

TEST_CASE("the heuristic rules lose what they are known to lose, and prove nothing then") {
    for (const auto& row : support::read_table(data("counterexamples.tsv"))) {
        const auto cell = [&](const char* name) { return std::stoi(row.at(name)); };
        const std::string text =
            text_of({cell("ore_robot_ore"), cell("clay_robot_ore"), cell("obsidian_robot_ore"),
                     cell("obsidian_robot_clay"), cell("geode_robot_ore"), cell("geode_robot_obsidian")});
        INFO(row.at("rule"), " ", text);
        Arguments arguments{"-", "--model", "minute", "--minutes", row.at("minutes")};
        CHECK(support::run_json("blueprints", arguments, text).at(0)["value"] == cell("optimum"));
        for (const std::string rule : {"geode-first", "stock-cap"}) {
            if (row.at("rule").find(rule) != std::string::npos) arguments.insert(arguments.end(), {"--with", rule});
        }
        const auto result = support::run_json("blueprints", arguments, text).at(0);
        CHECK(result["value"] == cell("under_rule"));
        CHECK(result["status"] == "feasible");
        CHECK(result["bound"] >= cell("optimum"));
    }
}

TEST_CASE("both parts of the puzzle") {
    CHECK(support::run("blueprints", {"-"}, samples).out.ends_with(": 33\n"));
    CHECK(support::run("blueprints", {"-", "--minutes", "32", "--first", "3"}, samples).out.ends_with(": 3472\n"));
}

TEST_CASE("extreme blueprints") {
    const auto value = [](const Costs& costs, const char* minutes) {
        return support::run_json("blueprints", {"-", "--minutes", minutes}, text_of(costs)).at(0)["value"];
    };
    CHECK(value({1, 1, 1, 1, 1, 1}, "32") == 351);
    CHECK(value({1, 1, 1, 1, 1, 1}, "64") == 58 * 59 / 2);  // a geode robot in every minute from the sixth
    CHECK(value({255, 255, 255, 255, 255, 255}, "64") == 0);
    CHECK(value({1, 1, 1, 1, 1, 1}, "0") == 0);
}

TEST_CASE("what cannot be done is refused with the reason") {
    support::check_refused(support::run("blueprints", {"-", "--driver", "dijkstra"}, samples), "cannot maximise");
    support::check_refused(support::run("blueprints", {"-", "--with", "geode"}, samples), "geode-first");
    support::check_refused(support::run("blueprints", {"-", "--minutes", "65"}, samples), "--minutes");
}
