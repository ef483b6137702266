#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <ramify/search/astar.hpp>
#include <ramify/search/bfs.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "starcraft/greedy.hpp"
#include "starcraft/model.hpp"
#include "starcraft_reference.hpp"
#include "support/examples.hpp"

namespace {

using namespace starcraft;
using reference::Counts;
using reference::Game;

Settings settings_of(const Game& game, int deadline = max_seconds) {
    return {game.units, game.zerglings, game.upgrades, game.income, game.wave_period, deadline};
}

Base base_of(const Counts& counts) {
    const auto narrow = [&](std::size_t thing) { return static_cast<std::int16_t>(counts[thing]); };
    return {
        {narrow(0), narrow(1), narrow(2), narrow(3), counts[4] != 0, counts[5] != 0, counts[6] != 0, counts[7] != 0}};
}

std::optional<int> replay_steps(const Game& game, const std::vector<Step>& steps) {
    std::map<int, Counts> plan;
    for (const Step& step : steps) {
        const Orders& o = step.orders;
        const Counts counts{o.drones, o.zerglings, o.overlords, o.hatcheries, o.pool, o.chamber, o.attack, o.defence};
        REQUIRE(plan.emplace(step.second, counts).second);
    }
    return reference::replay(game, plan);
}

std::optional<int> replay_json(const Game& game, const nlohmann::json& moves) {
    std::map<int, Counts> plan;
    for (const auto& move : moves) {
        Counts counts{};
        for (std::size_t thing = 0; thing < reference::things; ++thing) {
            counts[thing] = move.at("orders").value(reference::names[thing], 0);
        }
        REQUIRE(plan.emplace(move.at("second").get<int>(), counts).second);
    }
    return reference::replay(game, plan);
}

std::vector<std::string> arguments(const Game& game, std::vector<std::string> more = {}) {
    more.insert(more.end(), {"--model", game.spend_all ? "spend-all" : "exact", "--units", std::to_string(game.units),
                             "--zerglings", std::to_string(game.zerglings), "--income", std::to_string(game.income),
                             "--wave-period", std::to_string(game.wave_period)});
    if (!game.upgrades) more.emplace_back("--no-upgrades");
    return more;
}

void check_program(const Game& game, std::optional<int> best, const std::vector<std::string>& more = {}) {
    const auto answer = support::run_json("starcraft", arguments(game, more)).at(0);
    CHECK(answer["status"] == (best ? "optimal" : "infeasible"));
    if (!best) return;
    CHECK(answer["value"] == *best);
    CHECK(answer["bound"] == *best);
    CHECK(replay_json(game, answer["moves"]) == best);
}

/// A game under way, near enough to its end for the plain search.
struct Position {
    Game game;
    Counts base;
    int second, minerals, deadline;
};

Position random_position(std::mt19937& random) {
    const auto pick = [&](int low, int high) { return low + static_cast<int>(random() % unsigned(high - low + 1)); };
    const int units = pick(6, pick(0, 2) == 0 ? 40 : 16);
    const Game game{units,       pick(pick(0, 1) * units * 2 / 3, units), pick(0, 3) == 0,
                    pick(2, 30), pick(0, 3) == 0 ? 120 : pick(3, 25),     pick(0, 1) == 0};
    const int present = pick(std::max(2, units - 8), units);
    const int pool = std::min(1, pick(0, 3));
    const int chamber = pick(0, 1);
    const int zerglings = pool * pick(0, present - 1);
    const Counts base{present - zerglings,  zerglings,           (present + 7) / 8, pick(1, 3), pool, chamber,
                      chamber * pick(0, 1), chamber * pick(0, 1)};
    const int second = pick(0, 30);
    const int span = std::min(60, 2000 / (game.income * (base[reference::drone] + 2)) + 1);
    return {game, base, second, game.spend_all ? 0 : pick(0, 600), second + span};
}

void check_from(const auto& driver, const auto& start, const Rules& rules, std::optional<int> finish) {
    const auto found = driver(ramify::problem(start, rules));
    CHECK(found.status == (finish ? ramify::status::optimal : ramify::status::infeasible));
    if (found && finish) CHECK(start.second + *found.value == *finish);
}

/// The seconds and bases that one set of orders can lead to.
std::vector<SpendAll> edges(const SpendAll& from, const Orders& orders) {
    std::vector<SpendAll> found;
    from.successors(Rules({}), [&](const SpendAll& next, int wait, const Step& step) {
        CHECK(from.second + wait == next.second);
        if (step.orders == orders) found.push_back(next);
    });
    return found;
}

}  // namespace

TEST_CASE("the reference accepts a legal plan and rejects each kind of foul") {
    const Game game{8, 1, false, 8, 120, false};
    const Counts drone{1}, zergling{0, 1}, pool{0, 0, 0, 0, 1};
    const std::map<int, Counts> plan{{5, pool}, {7, zergling}, {8, drone}, {9, drone}};
    CHECK(reference::replay(game, plan) == 9);
    CHECK(!reference::replay({8, 1, false, 8, 120, true}, plan));  // the minerals left over from the pool are gone
    CHECK(!reference::replay({8, 1, false, 8, 9, false}, plan));   // a wave comes
    CHECK(!reference::replay({8, 2, false, 8, 120, false}, plan));
    CHECK(!reference::replay(game, {{4, pool}, {7, zergling}, {8, drone}, {9, drone}}));
    CHECK(!reference::replay(game, {{2, zergling}, {7, pool}, {18, drone}, {19, drone}}));
    CHECK(!reference::replay(game, {{5, pool}, {7, zergling}, {19, Counts{2}}}));
}

TEST_CASE("a wave takes fewer zerglings after upgrades") {
    const Rules rules({});
    CHECK(rules.loss(1, false, false) == 6);
    CHECK(rules.loss(1, true, false) == 5);
    CHECK(rules.loss(1, false, true) == 5);
    CHECK(rules.loss(1, true, true) == 3);
    CHECK(rules.loss(3, false, true) == 10);
    CHECK_THROWS_AS(Rules({.units = 10, .zerglings = 11}), std::invalid_argument);
}

TEST_CASE("spend-all edges wait for minerals and pay for the waves that they cross") {
    const Orders hatchery{{.hatcheries = 1}};
    CHECK(edges({}, {{.drones = 1}}).at(0).second == 2);
    CHECK(edges({}, hatchery).at(0).second == 10);
    CHECK(edges({}, hatchery).at(0).base == base_of({5, 0, 1, 2}));
    CHECK(edges({base_of({6, 5, 2, 2, 1}), 119}, hatchery).empty());
    CHECK(edges({base_of({6, 8, 2, 2, 1}), 119}, hatchery).at(0).base == base_of({5, 2, 2, 3, 1}));
}

TEST_CASE("the program proves every expected answer, with a legal plan") {
    for (const auto& row : support::read_table(support::source_path("examples/starcraft/data/expected.tsv"))) {
        const auto number = [&](const char* column) { return std::stoi(row.at(column)); };
        for (const char* model : {"exact", "spend_all"}) {
            const Game game{number("units"),  number("zerglings"),   number("upgrades") != 0,
                            number("income"), number("wave_period"), model == std::string("spend_all")};
            INFO(model, " with ", game.units, " units and a wave every ", game.wave_period, " s");
            const auto best = row.at(model) == "none" ? std::nullopt : std::optional{number(model)};
            check_program(game, best);
            if (game.spend_all && game.units < 30) check_program(game, best, {"--driver", "dijkstra"});
        }
    }
}

TEST_CASE("the bound and the models agree with a plain search from random positions") {
    std::mt19937 random(16);
    int won = 0;
    for (int round = 0; round < 250; ++round) {
        CAPTURE(round);
        const Position at = random_position(random);
        const reference::PlainSearch plain(at.game, at.deadline, at.base, at.second, at.minerals);
        const Rules rules(settings_of(at.game, at.deadline));
        if (at.game.spend_all) {
            check_from(ramify::astar, SpendAll{base_of(at.base), at.second}, rules, plain.finish());
        } else {
            check_from(ramify::bfs, Exact{base_of(at.base), at.second, at.minerals}, rules, plain.finish());
        }
        const auto finish = plain.finish();
        if (!finish) continue;
        ++won;
        int too_high = 0;
        plain.each_on_a_best_plan([&](const Counts& base, int second, int minerals) {
            if (at.game.spend_all && minerals > 0) return;
            const auto bound = at.game.spend_all ? SpendAll{base_of(base), second}.bound(rules)
                                                 : Exact{base_of(base), second, minerals}.bound(rules);
            if (!bound || second + *bound > *finish) ++too_high;
        });
        CHECK(too_high == 0);
    }
    CHECK(won >= 50);
}

TEST_CASE("whole games on small random settings agree with a plain search") {
    std::mt19937 random(6);
    const auto pick = [&](int low, int high) { return low + static_cast<int>(random() % unsigned(high - low + 1)); };
    int past_a_wave = 0;
    for (int round = 0; round < 100; ++round) {
        CAPTURE(round);
        const int units = pick(12, 16);
        const int income = pick(3, 7);
        const Game game{units, units - pick(5, 8), false, income, pick(95, 135) / income, round % 2 == 0};
        const int deadline = 230 / income;
        const auto best = reference::PlainSearch(game, deadline).finish();
        const Rules rules(settings_of(game, deadline));
        if (game.spend_all) {
            check_from(ramify::astar, SpendAll{}, rules, best);
        } else {
            check_from(ramify::bfs, Exact{}, rules, best);
        }
        if (best) check_program(game, best);  // which has no deadline, and starts with beams
        if (best >= game.wave_period) ++past_a_wave;
    }
    CHECK(past_a_wave >= 3);
}

TEST_CASE("a wave that cannot be survived does not count against a plan that ends just before it") {
    const Rules rules({.units = 11, .zerglings = 7, .upgrades = false, .income = 80, .wave_period = 11});
    CHECK(Exact{base_of({1, 6, 2, 2, 1, 1}), 30, 20}.bound(rules) == 2);
}

TEST_CASE("switching off any one pruning leaves the answer as it was") {
    for (const char* name : {"overlord-cap", "late-upgrades", "dominance"}) {
        check_program({28, 20, false, 5, 25, false}, 49, {"--without", name});
    }
    for (const char* name : {"overlord-cap", "spare-overlord", "needless-wait", "attack-first", "dominance"}) {
        check_program({28, 20, false, 5, 25, true}, 94, {"--without", name});
    }
}

TEST_CASE("the greedy plan is legal, and slower than the best") {
    for (const bool spend_all : {false, true}) {
        const auto plan = greedy_plan(Rules({}), spend_all ? Leftover::dropped : Leftover::kept);
        REQUIRE(plan);
        CHECK(replay_steps({200, 150, true, 8, 120, spend_all}, *plan) > (spend_all ? 69 : 60));
    }
    CHECK(!greedy_plan(Rules({.wave_period = 20}), Leftover::kept));
}

TEST_CASE("the build order shows the waves, the greedy time and the verdict") {
    const auto finished = support::run("starcraft", arguments({28, 20, false, 5, 25, false}));
    CHECK(finished.status == 0);
    for (const char* text : {"(wave 1 takes 6 zerglings)", "pool", "greedy", "exact: 49 s (optimal"}) {
        CHECK_MESSAGE(finished.out.find(text) != std::string::npos, text);
    }
}

TEST_CASE("odd settings are answered or refused") {
    for (const bool spend_all : {false, true}) {
        check_program({6, 0, false, 8, 120, spend_all}, 0);
        check_program({200, 150, true, 8, 1, spend_all}, std::nullopt);
        check_program({200, 150, true, 1, 60, spend_all}, std::nullopt);
        // Every drone has to be used up. The plain search gives these times too, but takes long over it.
        check_program({6, 6, false, 20, max_wave_period, spend_all}, spend_all ? 38 : 24);
    }
    support::check_refused(support::run("starcraft", {"--units", "40"}), "150 (the default) is more than --units 40");
    support::check_refused(support::run("starcraft", {"--units", "40", "--zerglings", "41"}), "--zerglings 41 is more");
    support::check_refused(support::run("starcraft", {"--income", "0"}), "--income");
    support::check_refused(support::run("starcraft", {"--wave-period", "0"}), "--wave-period");
    support::check_refused(support::run("starcraft", {"--units", "1000000"}), "--units");
    support::check_refused(support::run("starcraft", {"--without", "overlords"}), "overlord-cap");
}

TEST_CASE("a search with no time says that it proved nothing") {
    const auto finished = support::run("starcraft", {"--model", "spend-all", "--time-limit", "0", "--json"});
    CHECK(finished.status == 3);
    const auto answer = support::json_lines(finished.out).at(0);
    CHECK(answer["status"] == "unknown");
    CHECK(answer["stopped"] == "time_limit");
}
