// --audit and --ablate in the example programs, and the audit on StarCraft's trap.
#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <ramify/inspect/audit.hpp>
#include <string>
#include <vector>

#include "starcraft/model.hpp"
#include "support/examples.hpp"

namespace {

using Words = std::vector<std::string>;
using Row = std::map<std::string, std::string>;

std::vector<Row> counterexamples() {
    return support::read_table(support::source_path("examples/blueprints/data/counterexamples.tsv"));
}

std::string blueprint(const Row& row) {
    return "Blueprint 1: Each ore robot costs " + row.at("ore_robot_ore") + " ore. Each clay robot costs " +
           row.at("clay_robot_ore") + " ore. Each obsidian robot costs " + row.at("obsidian_robot_ore") + " ore and " +
           row.at("obsidian_robot_clay") + " clay. Each geode robot costs " + row.at("geode_robot_ore") + " ore and " +
           row.at("geode_robot_obsidian") + " obsidian.\n";
}

// What the path to a finding and the finish that was lost give together, with one move to a minute.
int geodes_of(const auto& finding, int minutes) {
    int geodes = 0;
    for (const char* part : {"moves", "onward"}) {
        for (const auto& move : finding[part]) {
            --minutes;
            if (move["robot"] == "geode") geodes += minutes;
        }
    }
    return geodes;
}

void check_clean(const std::string& example, Words arguments, const std::string& input = "") {
    arguments.insert(arguments.end(), {"--audit", "--audit-work", "600000"});
    const auto lines = support::run_json(example, arguments, input);
    REQUIRE_FALSE(lines.empty());
    for (const auto& line : lines) {
        INFO(example, ": ", line.dump());
        CHECK(line["findings"].empty());
        CHECK(line["checked"] > 0);
    }
}

TEST_CASE("each listed counterexample to a blueprint rule is found") {
    for (const Row& row : counterexamples()) {
        Words arguments{"-", "--model", "minute", "--minutes", row.at("minutes"), "--audit", "--json"};
        for (const char* rule : {"geode-first", "stock-cap"}) {
            if (row.at("rule").find(rule) != std::string::npos) arguments.insert(arguments.end(), {"--with", rule});
        }
        const auto finished = support::run("blueprints", arguments, blueprint(row));
        INFO(finished.out);
        CHECK(finished.status == 1);
        const auto found = support::json_lines(finished.out).at(0).at("findings").at(0);
        CHECK(row.at("rule").find(found["rule"].get<std::string>()) != std::string::npos);
        CHECK(found["actual"] == geodes_of(found, std::stoi(row.at("minutes"))));
        CHECK(found["actual"] <= std::stoi(row.at("optimum")));  // a rule may also fail off the best path
        CHECK(found["claimed"] < found["actual"]);
        CHECK(found["moves"].size() < std::stoul(row.at("minutes")));
    }
}

TEST_CASE("an audit that a limit stops neither passes nor counts as a finding") {
    const auto finished = support::run("tiles", {"7 2 4 5 0 6 8 3 1", "--audit", "--time-limit", "0"});
    CHECK(finished.status == 3);
    CHECK(finished.out.starts_with("1: the audit did not finish"));
}

TEST_CASE("a finding is put in words") {
    const Words arguments{"-", "--model", "minute", "--minutes", "14", "--audit", "--with", "geode-first"};
    const auto finished = support::run("blueprints", arguments, blueprint(counterexamples().at(0)));
    CHECK(finished.status == 1);
    CHECK(finished.out.starts_with("1: geode-first leaves 21 here; 22 is possible\n  here: "));
}

TEST_CASE("with only exact prunings, no example has a finding") {
    for (const Row& row : counterexamples()) {
        for (const char* model : {"minute", "jump"})
            check_clean("blueprints", {"-", "--model", model, "--minutes", row.at("minutes")}, blueprint(row));
    }
    for (const char* model : {"exact", "spend-all"}) {
        check_clean("starcraft", {"--model", model, "--units", "28", "--zerglings", "20", "--no-upgrades", "--income",
                                  "5", "--wave-period", "25"});
    }
    check_clean("cube", {"solve", "R U F' R2"});
    check_clean("cube", {"census", "--table", "rank"});
    check_clean("cube", {"census", "--table", "hash"});
    check_clean("tiles", {"7 2 4 5 0 6 8 3 1"});
    check_clean("tsptw", {"-"}, "4\n0 3 4 5\n3 0 5 4\n4 5 0 3\n5 4 3 0\n0 100\n0 20\n6 9\n0 30\n");

    const auto map = support::build_path("audit_test.map");
    std::ofstream(map) << "type octile\nheight 3\nwidth 4\nmap\n....\n.@@.\n....\n";
    check_clean("grid", {map.string(), "-"}, "version 1\n0\taudit_test.map\t4\t3\t0\t0\t3\t2\t5\n");
}

TEST_CASE("--ablate adds up the problems of a file") {
    const auto rows = counterexamples();
    const Words arguments{"-", "--model", "minute", "--minutes", "14", "--ablate"};
    std::string second = blueprint(rows.at(1));
    second.replace(second.find('1'), 1, "2");
    const auto measured = support::run_json("blueprints", arguments, blueprint(rows.at(0)) + second).at(0);
    CHECK(measured["problems"] == 2);
    std::map<std::string, int> changed;
    for (const auto& row : measured["rows"]) changed[row["label"]] = row["changed"];
    CHECK(changed.at("with geode-first") == 2);
    CHECK(changed.at("without robot-cap") == 0);

    const auto chart = support::run("cube", {"solve", "R U", "--driver", "bfs", "--ablate", "--ablate-format", "svg"});
    CHECK(chart.out.starts_with("<svg"));
}

TEST_CASE("flags that cannot be honoured are refused") {
    support::check_refused(support::run("cube", {"solve", "R", "--audit", "--ablate"}), "together");
    support::check_refused(support::run("cube", {"solve", "R", "--audit", "--with", "no-such"}), "no-such");
}

// The recitation's model, which never idles. The second is the value so far, and no part of the state.
struct Timeless {
    using value_type = int;
    using move_type = starcraft::Step;

    starcraft::Base base = starcraft::starting_base;

    void successors(const starcraft::Rules& rules, auto&& emit) const {
        const int second = emit.so_far();
        const int income = rules.income * base.drones;
        if (income == 0) return;
        starcraft::Base ready = base;
        for (int wait = 1; income * (wait - 1) < starcraft::price::hatchery; ++wait) {
            if (second + wait > rules.deadline || !rules.survives_second(ready, second + wait)) return;
            each_orders(rules, ready, std::min(income * wait, starcraft::price::hatchery), 1, [&](const auto& orders) {
                if (orders.cost() > income * (wait - 1) &&
                    ready.after(orders).overlords <= starcraft::overlords_for(rules.units))
                    emit(Timeless{ready.after(orders)}, wait, starcraft::Step{second + wait, orders});
            });
        }
    }
    [[nodiscard]] bool goal(const starcraft::Rules& rules) const { return rules.goal(base); }
};

TEST_CASE("the StarCraft key that leaves time out is caught") {
    using namespace starcraft;
    const Rules rules({.units = 28, .zerglings = 20, .upgrades = false, .income = 5, .wave_period = 25});
    const auto check_caught = [&](const auto& report, const std::string& rule) {
        INFO(report);
        REQUIRE(report.findings.size() == 1);
        const auto& found = report.findings[0];
        CHECK(found.rule == rule);
        REQUIRE_FALSE(found.rival.moves.empty());
        CHECK(found.rival.moves.back().second / rules.wave_period < found.moves.back().second / rules.wave_period);
    };
    check_caught(ramify::audit(ramify::problem(Timeless{}, rules)), "duplicates");

    const auto without_waves = [](const SpendAll& state) { return Key(0, state.base); };
    check_caught(ramify::audit(ramify::problem(SpendAll{}, rules).key(without_waves)), "dominance");
}

}  // namespace
