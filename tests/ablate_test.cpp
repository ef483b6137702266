#include <doctest/doctest.h>
#include <ramify/inspect/compare.hpp>
#include <ramify/search/anytime_beam.hpp>
#include <ramify/search/astar.hpp>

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

// Takes numbers from a row, never two neighbours. A narrow beam takes the 5 and loses both 4s.
struct Picker {
    using value_type = int;
    static constexpr auto sense = ramify::maximise;
    static constexpr std::array row{4, 5, 4};
    std::size_t next = 0;

    void successors(auto&& emit) const {
        for (std::size_t i = next; i < row.size(); ++i) emit(Picker{i + 2}, row[i]);
    }
    [[nodiscard]] bool goal() const { return next >= row.size(); }
};

TEST_CASE("under a limit, rows still differ in the quality of their solutions") {
    const auto measured = ramify::ablate(ramify::anytime_beam, std::vector<Change>{{10}, {8}}, {.among = {"greedy"}},
                                         {.node_limit = 1000});
    const auto& greedy = measured.rows.at(1);
    REQUIRE(greedy.runs.size() == 2);
    CHECK(greedy.runs[0].value == 4);
    CHECK(greedy.runs[0].status == ramify::status::feasible);
    CHECK(greedy.runs[1].value == 2);
    CHECK(greedy.runs[1].bound == 2);
    CHECK(std::tuple(greedy.solved, greedy.better, greedy.worse) == std::tuple(1U, 0U, 1U));
    CHECK(greedy.mean_gap == doctest::Approx((1.0 / 4 + 0) / 2));
    CHECK(measured.rows[0].solved == 2);
    CHECK(measured.rows[0].mean_gap == 0);
    CHECK(greedy.runs[0].seconds_to_best == greedy.runs[0].improvements.back().seconds);
    CHECK(greedy.runs[0].seconds_to_best <= greedy.runs[0].seconds);
}

TEST_CASE("compare names drivers, settings and functions") {
    const auto stopped_at_once = [](const Picker& start, ramify::options chosen) {
        chosen.node_limit = 0;
        return ramify::bfs(start, chosen);
    };
    const auto measured = ramify::compare(
        Picker{}, {{"narrow", ramify::beam, {.width = 1}}, {"astar", ramify::astar}, {"<none>", stopped_at_once}});
    REQUIRE(labels(measured) == Names{"narrow", "astar", "<none>"});
    CHECK(measured.rows[0].runs[0].value == 5);
    CHECK(measured.rows[0].mean_gap == doctest::Approx(3.0 / 8));
    CHECK(measured.rows[1].runs[0].value == 8);
    CHECK(measured.rows[1].better == 1);
    CHECK(measured.rows[2].worse == 1);
    CHECK(measured.rows[2].mean_gap == 1);
    CHECK(contains(measured.anytime_svg(), "&lt;none&gt;: no value"));
    CHECK_THROWS_AS(static_cast<void>(measured.anytime_svg(1)), ramify::error);
}

ramify::ablation sample(const char* name) {
    using ramify::status;
    ramify::ablation made{2,
                          {{"default", {{name, true, true, 7}}, 1200, 3000, 0.002, 2048, 0, 0, 2},
                           {name, {{name, true, false, 0}}, 120'000, 300'000, 1.5, 3 << 20, 1, 0, 0, 0, 2, 0.6}}};
    made.rows[0].runs = {{4, 4, status::optimal, 0.001, 0.001, {{1e-4, 8}, {0.001, 4}}},
                         {5, 5, status::optimal, 0.001, 0}};
    made.rows[1].runs = {{5, 3, status::feasible, 1, 0.25}, {{}, 4, status::unknown, 0.5, 0}};
    return made;
}

TEST_CASE("the formats") {
    const auto measured = sample("é-cap");
    CHECK(measured.table() ==
          "prunings  expanded     x     time   memory  changed  limited"
          "  solved  better  worse     gap  mean value  mean bound   to best  é-cap\n"
          "default      1,200  1.00  2.00 ms  2.0 KiB        0        0"
          "       2       0      0   0.00%         4.5         4.5   1.00 ms      7\n"
          "é-cap      120,000   100   1.50 s  3.0 MiB        1        0"
          "       0       0      2  60.00%        none         3.5  250.0 ms    off\n");
    CHECK(measured.csv() ==
          "prunings,expanded,generated,seconds,peak_bytes,changed,limited,é-cap,"
          "solved,better,worse,mean_gap,values,bounds,statuses,run_seconds,seconds_to_best\n"
          "default,1200,3000,0.002000,2048,0,0,7,2,0,0,0,4 5,4 5,optimal optimal,0.001000 0.001000,0.001000 0.000000\n"
          "é-cap,120000,300000,1.500000,3145728,1,0,,"
          "0,0,2,0.6,5 none,3 4,feasible unknown,1.000000 0.500000,0.250000 0.000000\n");
    CHECK(contains(measured.json(), R"("solved":0,"better":0,"worse":2,"mean_gap":0.6,"runs":[{"value":5,"bound":3,)"));
    CHECK(contains(measured.json(), R"({"value":null,"bound":4,"status":"unknown","seconds":0.500000,)"));
    CHECK(contains(measured.svg(), "worse on 2 of 2, gap 60.00%"));

    // Time runs over five decades from 0.1 ms, at 96 pixels each, and the value from 4 to 9, at 52 pixels each.
    CHECK(contains(measured.anytime_svg(), R"(d="M84 100H180V308H180)"));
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
