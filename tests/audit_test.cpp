// Every slip is caught and named, and the same model without it is proved right.
#include <doctest/doctest.h>

#include <algorithm>
#include <ramify/inspect/audit.hpp>
#include <sstream>
#include <stop_token>
#include <string>
#include <vector>

#include "audit_models.hpp"
#include "support/sanitized.hpp"

namespace {

using namespace models;

auto knapsack(Slip slip, int copies = 1) {
    Knapsack::Shelf shelf{{}, slip};
    for (int i = 0; i < copies; ++i) {
        for (const Knapsack::Item item : {Knapsack::Item{4, 5}, {7, 9}, {7, 9}, {3, 1}, {5, 7}, {2, 3}, {6, 4}})
            shelf.items.push_back({item.weight + i, item.worth + 2 * i});
    }
    return ramify::problem(Knapsack{0, 14 * copies}, std::move(shelf));
}

auto walker(Slip slip, int size = 6) { return ramify::problem(Walker{}, Walker::Hall{size, slip}); }
auto lights(Slip slip) { return ramify::problem(Lights{}, Slip{slip}); }

struct Case {
    Slip slip;
    std::string rule;
};

void check_caught(const auto& report, const Case& wanted) {
    INFO("slip ", static_cast<int>(wanted.slip), ": ", report);
    CHECK_FALSE(report);
    REQUIRE(report.findings.size() == 1);
    const auto& found = report.findings.front();
    CHECK(found.rule == wanted.rule);
    CHECK(found.path.size() == found.moves.size() + 1);
    CHECK(report.complaints().starts_with(wanted.rule));
}

std::string printed(const auto& report) {
    std::ostringstream out;
    out << report;
    return out.str();
}

const std::vector<Case> knapsack_slips{
    {Slip::bound_forgets_an_item, "bound"},   {Slip::key_forgets_an_item, "dominance"},
    {Slip::dominance_reversed, "dominance"},  {Slip::skips_an_exact_fit, "too-heavy"},
    {Slip::forces_dense_items, "all-fit"},    {Slip::rewrite_takes_too_much, "spare-room"},
    {Slip::rewrite_gives_room, "spare-room"}, {Slip::twins_broken_both_ways, "first-twin"},
};

const std::vector<Case> walker_slips{
    {Slip::bound_one_too_high, "bound"},
    {Slip::dead_end_in_a_corner, "bound"},
    {Slip::bound_after_ignores_north, "bound_after"},
    {Slip::bound_after_sees_a_dead_end, "bound_after"},
    {Slip::key_forgets_the_key, "duplicates"},
    {Slip::rank_with_wrong_stride, "rank"},
    {Slip::rank_from_one, "rank"},
    {Slip::never_turns_left, "no-return"},
    {Slip::predecessors_skip_a_direction, "predecessors"},
    {Slip::predecessors_pass_the_door, "predecessors"},
    {Slip::drops_the_edge_row, "outside"},
};

const std::vector<Case> lights_slips{
    {Slip::undo_forgets_the_count, "undo"},
    {Slip::undo_forgets_the_hash, "undo"},
    {Slip::undo_remembers_one_move, "undo"},
    {Slip::key_after_forgets_the_turn, "key_after"},
    {Slip::score_after_has_the_wrong_sign, "score_after"},
    {Slip::stage_counts_down, "stage"},
};

TEST_CASE("the models without a slip are proved right") {
    const auto check_proved = [](const auto& report) {
        CHECK(report);
        CHECK(report.checked.exhaustive);
        CHECK(report.complaints().empty());
        CHECK(printed(report).starts_with("proved"));
    };
    check_proved(ramify::audit(knapsack(Slip::none)));
    check_proved(ramify::audit(walker(Slip::none)));
    check_proved(ramify::audit(lights(Slip::none), {}));
}

TEST_CASE("each slip is caught, and nothing else is blamed") {
    for (const Case& each : knapsack_slips) check_caught(ramify::audit(knapsack(each.slip)), each);
    for (const Case& each : walker_slips) check_caught(ramify::audit(walker(each.slip)), each);
    for (const Case& each : lights_slips) check_caught(ramify::audit(lights(each.slip)), each);
}

TEST_CASE("a hash that depends on the way is caught") {
    const auto report = ramify::audit(lights(Slip::hash_forgets_the_old_colour), {.without = {"duplicates"}});
    check_caught(report, {Slip::hash_forgets_the_old_colour, "key"});
    CHECK(report.findings[0].path.back() == report.findings[0].rival.path.back());
    CHECK(report.findings[0].path.back().key() != report.findings[0].rival.path.back().key());
}

TEST_CASE("two rules that are wrong only together are both named") {
    const auto problem = knapsack(Slip::twins_broken_both_ways);
    const auto report = ramify::audit(problem);
    REQUIRE_FALSE(report);
    CHECK(report.findings[0].with == std::vector<std::string>{"last-twin"});
    CHECK(ramify::audit(problem, {.without = {"first-twin"}}));
    CHECK(ramify::audit(problem, {.without = {"last-twin"}}));
}

TEST_CASE("a finding's moves play, and its numbers are those of whole paths") {
    const auto report = ramify::audit(knapsack(Slip::skips_an_exact_fit));
    REQUIRE_FALSE(report);
    const auto& found = report.findings[0];
    std::vector<bool> taken = found.moves;
    taken.insert(taken.end(), found.onward.moves.begin(), found.onward.moves.end());
    CHECK(taken == std::vector{false, true, false, false, true, true, false});  // 7 + 5 + 2 fills the bag
    CHECK(found.actual == 19);
    CHECK(found.moves.size() == 5);
    CHECK(found.claimed == 16);
    CHECK(found.what == "leaves 16 here; 19 is possible");
}

TEST_CASE("a bad key comes with both states") {
    const auto report = ramify::audit(walker(Slip::key_forgets_the_key));
    REQUIRE_FALSE(report);
    const Walker lost = report.findings[0].path.back();
    const Walker kept = report.findings[0].rival.path.back();
    CHECK((lost.x == kept.x && lost.y == kept.y));
    CHECK((lost.has_key && !kept.has_key));
}

TEST_CASE("in problems too large to exhaust, slips are still caught and nothing is proved") {
    constexpr ramify::audit_settings little{.work = 900'000};
    const auto check_clean = [](const auto& report) {
        CHECK(report);
        CHECK_FALSE(report.checked.exhaustive);
        CHECK(report.checked.subtrees > 1);
        CHECK(printed(report).find("proved") == std::string::npos);
    };
    check_clean(ramify::audit(knapsack(Slip::none, 12), little));
    if (support::sanitized) return;
    check_clean(ramify::audit(walker(Slip::none, 60), little));
    for (const Case& each : knapsack_slips) check_caught(ramify::audit(knapsack(each.slip, 12), little), each);
    for (const Case& each : walker_slips) check_caught(ramify::audit(walker(each.slip, 60), little), each);
}

TEST_CASE("the same call gives the same report, and the seed chooses the samples") {
    const auto run = [](std::uint64_t seed) {
        return printed(ramify::audit(knapsack(Slip::none, 12), {.work = 50'000, .seed = seed}));
    };
    CHECK(run(1) == run(1));
    CHECK(run(1) != run(2));
}

TEST_CASE("a pruning that is off is not audited, and an unknown one is an error") {
    CHECK(ramify::audit(knapsack(Slip::bound_forgets_an_item), {.without = {"bound"}}));
    CHECK(ramify::audit(knapsack(Slip::dominance_reversed), {.without = {"dominance"}}));
    CHECK_THROWS_AS(std::ignore = ramify::audit(knapsack(Slip::none), {.with = {"no-such"}}), ramify::error);
}

TEST_CASE("a negative edge without a bound is a finding, also where a search would never meet it") {
    const auto roads = [](int town, auto& emit) {
        if (town == 0) emit(3, 1);
        if (town < 2) emit(town + 1, 2);
        if (town == 2) emit(3, -5);
    };
    const auto problem = ramify::problem(0).values<int>().successors(roads).targets({3});
    const auto report = ramify::audit(problem);
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].rule == "bound");
    CHECK(report.findings[0].path == std::vector{0, 1, 2});
    CHECK(report.findings[0].onward.path == std::vector{2, 3});
    CHECK(ramify::audit(problem.bound([](int town) { return town == 3 ? 0 : -5; })));
}

TEST_CASE("a wrong bound_after comes with the move that shows it") {
    const auto steps = [](int n, auto&& emit) {
        for (int step = 1; step <= 2 && n + step <= 8; ++step) emit(n + step, step);
    };
    const auto problem = [&](int wrong_at) {
        return ramify::problem(0)
            .moves<int>()
            .successors(steps)
            .targets({8})
            .bound([](int n) { return (8 - n) / 2; })
            .bound_after([=](int n, int step) { return n == wrong_at && step == 2 ? 0 : (8 - n - step) / 2; });
    };
    CHECK(ramify::audit(problem(-1)));

    const auto report = ramify::audit(problem(2));
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].rule == "bound_after");
    CHECK(report.findings[0].what == "differs from bound() once the move is applied");
    CHECK(report.findings[0].path == std::vector{0, 2});
    CHECK(report.findings[0].onward.moves == std::vector{2});
}

struct Dial {
    int at = 0;

    void successors(int /*slip*/, auto&& emit) const { emit(Dial{(at + 1) % 8}); }
    [[nodiscard]] std::size_t rank() const { return static_cast<std::size_t>(at); }
    static std::size_t ranks() { return 8; }
    static Dial unrank(int slip, std::size_t rank) { return {static_cast<int>(rank) + (rank == 5 ? slip : 0)}; }
};

TEST_CASE("an unrank that does not undo rank is caught") {
    CHECK(ramify::audit(ramify::problem(Dial{}, 0)));
    const auto report = ramify::audit(ramify::problem(Dial{}, 1));
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].rule == "unrank");
    CHECK(report.findings[0].path.back().at == 5);
}

TEST_CASE("an audit that is stopped says so, and does not pass") {
    const auto limited = ramify::audit(walker(Slip::none), {.node_limit = 20});
    CHECK_FALSE(limited);
    CHECK(limited.findings.empty());
    CHECK(limited.complaints().starts_with("the audit did not finish: stopped (node_limit)"));
    CHECK(printed(limited) == limited.complaints());
    CHECK(limited.checked.stopped == ramify::stopped::node_limit);
    CHECK_FALSE(limited.checked.exhaustive);

    std::stop_source stop;
    stop.request_stop();
    CHECK(ramify::audit(walker(Slip::none), {.stop = stop.get_token()}).checked.stopped == ramify::stopped::cancelled);
}

// Pays an amount in the fewest coins. The least amount for which the largest coin is a mistake is 6.
struct Change {
    using move_type = int;
    int owed = 0;

    void successors(auto&& emit) const {
        for (const int coin : {4, 3, 1}) {
            if (coin <= owed) emit(Change{owed - coin}, coin);
        }
    }
    [[nodiscard]] bool goal() const { return owed == 0; }
    static auto prunings() {
        return std::tuple{ramify::force_move("greedy", ramify::heuristic, [](Change, int) { return true; })};
    }
};

TEST_CASE("of several problems, the smallest finding is reported") {
    const std::vector<Change> problems{{8}, {30}, {6}, {10}};
    const auto report = ramify::audit(problems, {.with = {"greedy"}});
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].problem == 2);
    CHECK(report.findings[0].onward.moves == std::vector{3, 3});
    CHECK(printed(ramify::audit(problems)) == "proved: no finding in all 58 reachable states of 4 problems");
    CHECK_THROWS_AS(static_cast<void>(ramify::audit(std::vector<Change>{})), ramify::error);

    const auto from_seed = [](std::uint64_t seed) { return Change{static_cast<int>(seed * 17 % 41)}; };
    const auto generated = ramify::audit(from_seed, {.work = 100'000}, {.with = {"greedy"}});
    REQUIRE(generated.findings.size() == 1);
    CHECK(from_seed(generated.findings[0].problem.value_or(0)).owed == 6);
    CHECK(ramify::audit(from_seed, {.node_limit = 100}).checked.stopped == ramify::stopped::node_limit);
}

TEST_CASE("an audit goes no further than a terminal state") {
    const auto game = ramify::problem(0)
                          .successors([](int n, auto&& emit) { emit(n + 1); })
                          .terminal([](int n) { return n == 4; })
                          .score([](int n) { return n; });
    CHECK(printed(ramify::audit(game)) == "proved: no finding in all 5 reachable states");
}

TEST_CASE("a finding takes the shortest way to its state") {
    // The bound is wrong only along the far wall, five moves from the start and six from the goal.
    const auto steps = [](const std::pair<int, int>& at, auto&& emit) {
        for (const auto& [x, y] : {std::pair{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
            if (std::min(at.first + x, at.second + y) >= 0 && std::max(at.first + x, at.second + y) < 6)
                emit(std::pair{at.first + x, at.second + y});
        }
    };
    const auto room = ramify::problem(std::pair{0, 0})
                          .successors(steps)
                          .goal([](const auto& at) { return at == std::pair{0, 1}; })
                          .bound([](const auto& at) { return at.first == 5 ? 99 : 0; });
    const auto report = ramify::audit(room);
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].path.size() + report.findings[0].onward.path.size() - 2 == 11);
}

}  // namespace
