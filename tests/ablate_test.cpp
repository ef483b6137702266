#include <doctest/doctest.h>

#include <algorithm>
#include <ramify/inspect/ablate.hpp>
#include <ramify/search/beam.hpp>
#include <ramify/search/bfs.hpp>
#include <ramify/search/explore.hpp>
#include <string>
#include <tuple>
#include <vector>

namespace {

// Pays an amount in the fewest coins. Taking the largest coin first is wrong for 6 and 10, and right for 8.
struct Change {
    using move_type = int;
    int owed = 0;

    void successors(auto&& emit) const {
        for (const int coin : {4, 3, 1}) {
            if (coin <= owed) emit(Change{owed - coin}, coin);
        }
    }
    [[nodiscard]] bool goal() const { return owed == 0; }
    [[nodiscard]] int bound() const { return (owed + 3) / 4; }

    static auto prunings() {
        return std::tuple{
            ramify::skip_move("few-ones", ramify::exact, [](Change c, int coin) { return coin == 1 && c.owed > 5; }),
            ramify::force_move("greedy", ramify::heuristic, [](Change, int) { return true; })};
    }
};

using Names = std::vector<std::string>;

Names labels(const ramify::ablation& measured) {
    Names all;
    for (const auto& row : measured.rows) all.push_back(row.label);
    return all;
}

Names on_in(const ramify::ablation::row& row) {
    Names all;
    for (const auto& rule : row.prunings) {
        if (rule.on) all.emplace_back(rule.name);
    }
    return all;
}

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST_CASE("each row adds up what the driver reports under that subset") {
    const std::vector<Change> problems{{6}, {8}, {10}};
    const auto measured = ramify::ablate(ramify::bfs, problems);
    CHECK(measured.problems == 3);
    REQUIRE(labels(measured) ==
            Names{"default", "without few-ones", "with greedy", "without duplicates", "without bound"});

    const std::vector<ramify::options> chosen{
        {}, {.without = {"few-ones"}}, {.with = {"greedy"}}, {.without = {"duplicates"}}, {.without = {"bound"}}};
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        ramify::stats sum;
        std::uint64_t hits = 0;
        for (const Change problem : problems) {
            const auto stats = ramify::bfs(problem, chosen[i]).stats;
            sum.expanded += stats.expanded;
            sum.generated += stats.generated;
            sum.peak_bytes = std::max(sum.peak_bytes, stats.peak_bytes);
            hits += stats.hits("few-ones");
        }
        const auto& row = measured.rows[i];
        CHECK(row.expanded == sum.expanded);
        CHECK(row.generated == sum.generated);
        CHECK(row.peak_bytes == sum.peak_bytes);
        CHECK(row.prunings[0].hits == hits);
        CHECK(row.changed == (row.label == "with greedy" ? 2 : 0));
        CHECK(row.limited == 0);
    }
}

TEST_CASE("the subsets") {
    const auto run = [](const ramify::ablate_settings& settings) {
        return ramify::ablate(ramify::bfs, Change{10}, settings);
    };
    const auto alone = run({.subsets = ramify::subsets::each_alone});
    CHECK(labels(alone) == Names{"default", "none", "only few-ones", "only greedy", "only duplicates", "only bound"});
    CHECK(on_in(alone.rows[1]).empty());
    CHECK(on_in(alone.rows[3]) == Names{"greedy"});

    CHECK(run({.subsets = ramify::subsets::all}).rows.size() == 1 + 16);

    const auto some = run({.subsets = ramify::subsets::all, .among = {"few-ones", "greedy"}});
    CHECK(labels(some) == Names{"default", "none", "only few-ones", "only greedy", "few-ones + greedy"});
    CHECK(on_in(some.rows[1]) == Names{"duplicates", "bound"});

    const auto listed = run({.only_subsets = {{"bound", "greedy"}}});
    CHECK(on_in(listed.rows.at(1)) == Names{"greedy", "bound"});

    CHECK_THROWS_AS(run({.only_subsets = {{"no-such"}}}), ramify::error);
    CHECK_THROWS_AS(run({.among = {"no-such"}}), ramify::error);
    CHECK_THROWS_AS(run({}) += alone, ramify::error);
    CHECK(ramify::ablate(ramify::bfs, std::vector<Change>{}).json() == "{\"problems\":0,\"rows\":[]}\n");
}

TEST_CASE("a run that is stopped counts as limited, not as changed") {
    const auto measured = ramify::ablate(ramify::bfs, Change{90}, {.among = {"duplicates"}}, {.node_limit = 500});
    CHECK(measured.rows[0].limited == 0);
    CHECK(measured.rows[1].limited == 1);
    CHECK(measured.rows[1].changed == 0);
    CHECK(contains(measured.table(), ">500"));
    CHECK(contains(measured.svg(), ", hit the limit"));
}

TEST_CASE("if the first row is stopped, answers are compared with the first that finished") {
    const auto driver = [](const Change& problem, ramify::options chosen) {
        if (chosen.with.empty()) chosen.node_limit = 0;
        return ramify::bfs(problem, chosen);
    };
    const auto measured = ramify::ablate(driver, Change{10}, {.only_subsets = {{"bound"}, {"greedy"}}});
    CHECK(measured.rows[0].limited == 1);
    CHECK(measured.rows[1].changed == 0);
    CHECK(measured.rows[2].changed == 1);
}

TEST_CASE("the settings may be left out before the options") {
    CHECK(ramify::ablate(ramify::bfs, Change{90}, {.node_limit = 3}).rows[0].limited == 1);
    CHECK(ramify::ablate(ramify::bfs, Change{10}, {}).rows[0].limited == 0);
}

TEST_CASE("a driver keeps its own settings, and an exploration's answer is its layers") {
    const auto narrow = ramify::ablate(ramify::beam, Change{90}, {.width = 1}, {}, {});
    CHECK(narrow.rows[0].expanded == ramify::beam(Change{90}, {.width = 1}).stats.expanded);
    CHECK(narrow.rows[0].expanded < ramify::ablate(ramify::beam, Change{90}).rows[0].expanded);

    const auto explored = ramify::ablate(ramify::explore, Change{10}, {.among = {"greedy", "bound"}});
    CHECK(explored.rows[1].changed == 1);
    CHECK(explored.rows[2].changed == 0);
}

ramify::ablation sample(const char* name) {
    return {2,
            {{"default", {{name, true, true, 7}}, 1200, 3000, 0.002, 2048, 0, 0},
             {name, {{name, true, false, 0}}, 120'000, 300'000, 1.5, 3 << 20, 1, 0}}};
}

TEST_CASE("the formats") {
    const auto measured = sample("é-cap");
    CHECK(measured.table() ==
          "prunings  expanded     x     time   memory  changed  limited  é-cap\n"
          "default      1,200  1.00  2.00 ms  2.0 KiB        0        0      7\n"
          "é-cap      120,000   100   1.50 s  3.0 MiB        1        0    off\n");
    CHECK(measured.csv() ==
          "prunings,expanded,generated,seconds,peak_bytes,changed,limited,é-cap\n"
          "default,1200,3000,0.002000,2048,0,0,7\n"
          "é-cap,120000,300000,1.500000,3145728,1,0,\n");
    CHECK(contains(measured.markdown(), "|--:|\n| default | 1,200 | 1.00 | 2.00 ms |"));
    CHECK(contains(measured.svg(), "answer changed on 1 of 2"));

    // The scale runs over four decades from 100, at 120 pixels each.
    CHECK(contains(measured.svg(), R"(width="130" height="16" fill="#4477aa")"));
    CHECK(contains(measured.svg(), R"(width="370" height="16" fill="#c62828")"));
}

TEST_CASE("names stay text in every format") {
    const char* name = "=<b>&\"a|b\",\\*\n";
    const auto measured = sample(name);
    const std::string quoted = R"("=<b>&\"a|b\",\\*\n")";
    CHECK(contains(measured.json(), R"({"label":)" + quoted + R"(,"expanded":120000,)"));
    CHECK(contains(measured.json(), R"("hits":{)" + quoted + ":7}"));
    CHECK(std::ranges::count(measured.table(), '\n') == 3);
    CHECK(contains(measured.csv(), "\n\"'=<b>&\"\"a|b\"\",\\* \",120000"));
    CHECK(contains(measured.markdown(), "\n| =&lt;b&gt;&amp;\"a\\|b\",\\\\\\*  |"));
    CHECK(contains(measured.svg("<i>"), "=&lt;b&gt;&amp;"));
    CHECK_FALSE(contains(measured.svg("<i>"), "<b>"));
    CHECK_FALSE(contains(measured.svg("<i>"), "<i>"));
}

}  // namespace
