// Corners of prunings and limits that random graphs do not reach.
#include <doctest/doctest.h>

#include <ramify/search/bfs.hpp>
#include <ramify/search/explore.hpp>
#include <ramify/search/search.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <tuple>

namespace {

struct Fork {
    using value_type = int;
    using move_type = std::uint8_t;
    int second_move = 1;
    bool done = false;

    void successors(auto&& emit) const {
        if (done) return;
        emit({0, true}, 1, 0);
        emit({1, true}, 5, second_move);
    }
    [[nodiscard]] bool goal() const { return done; }

    static auto prunings() {
        return std::tuple{ramify::force_move("first", ramify::exact, [](const Fork&, int) { return true; }),
                          ramify::skip_move("odd", ramify::heuristic, [](const Fork&, int move) { return move == 0; })};
    }
};

// On a ring of 5000, with steps of 1 and of 70.
struct Spot {
    std::size_t at = 0;

    void successors(auto&& emit) const {
        for (const std::size_t step : {1U, 70U, 4999U}) emit({(at + step) % 5000});
    }
    [[nodiscard]] bool goal() const { return at == 2500; }
};

struct Dial {
    using move_type = int;
    int at = 0;

    void moves(auto&& emit) const { emit(1); }
    void apply(int step) { at += step; }
    void undo(int step) { at -= step; }
    void predecessors(auto&& emit) const { emit(Dial{at - 1}, 1); }
    [[nodiscard]] int bound(const int& target) const { return target - at; }
    [[nodiscard]] int rank() const { return at; }
    static int ranks() { return 10; }
};

static_assert(ramify::State<Spot> && ramify::State<Dial> && !ramify::State<int>);
static_assert(ramify::GoalState<Spot> && !ramify::GoalState<Dial>);
static_assert(ramify::BoundedState<Dial, int> && !ramify::BoundedState<Dial> && !ramify::BoundedState<Spot>);
static_assert(ramify::RankedState<Dial> && !ramify::RankedState<Spot>);
static_assert(ramify::ReversibleState<Dial> && !ramify::ReversibleState<Spot>);
static_assert(ramify::InPlaceState<Dial> && !ramify::InPlaceState<Spot>);

}  // namespace

TEST_CASE("a heuristic rule that vetoes the move that an exact rule would force proves nothing") {
    const auto found = ramify::bfs(Fork{}, {.with = {"odd"}});
    CHECK(found.value == 5);
    CHECK(found.status == ramify::status::feasible);
    CHECK(found.bound <= 1);
}

TEST_CASE("explore applies a rule only if it is named") {
    CHECK(ramify::explore(Fork{}).table.size() == 3);
    CHECK(ramify::explore(Fork{}, {.with = {"first"}}).table.size() == 2);
}

TEST_CASE("several resources are compared one by one") {
    using Camp = std::array<int, 3>;  // steps taken, wood and ore
    const auto gather = [](const Camp& camp, auto& emit) {
        for (const Camp next : {Camp{1, 2, 0}, Camp{1, 1, 1}, Camp{1, 1, 0}}) {
            if (camp[0] == 0) emit(next);
        }
    };
    const auto all = ramify::explore(ramify::problem(Camp{})
                                         .successors(gather)
                                         .key([](const Camp& camp) { return camp[0]; })
                                         .resource([](const Camp& camp) { return std::tuple{camp[1], camp[2]}; }));
    CHECK(all.layers == std::vector<std::size_t>{1, 2});
}

TEST_CASE("a move that does not fit its type is an error") { CHECK_THROWS_AS(ramify::bfs(Fork{300}), ramify::error); }

TEST_CASE("any time at all buys an expansion") {
    auto search = ramify::search(ramify::bfs, Spot{});
    for (std::uint64_t calls = 1; calls <= 20; ++calls) {
        CHECK(search.run({.time_limit = std::chrono::nanoseconds(1)}).stats.expanded >= calls);
    }
}

TEST_CASE("explore with no memory for its first state has an empty table") {
    const auto none = ramify::explore(Spot{}, {.memory_limit = 1});
    CHECK(none.stopped == ramify::stopped::memory_limit);
    CHECK_FALSE(none.table.contains(Spot{}));
    CHECK(none.table.begin() == none.table.end());
}

TEST_CASE("explore counts alike by ids, by small keys, and in order of rank, even when it is paused") {
    const auto ranked =
        ramify::problem(Spot{}).rank(&Spot::at).ranks(5000).unrank([](std::size_t at) { return Spot{at}; });
    const auto expected = ramify::explore(Spot{});
    REQUIRE(expected.table.size() == 5000);
    CHECK(ramify::explore(Spot{}, {.keep = ramify::keep::counts}).layers == expected.layers);
    CHECK(ramify::explore(ranked, {.keep = ramify::keep::counts}).layers == expected.layers);

    auto search = ramify::search(ramify::explore, ranked, {.keep = ramify::keep::values});
    while (search.run({.node_limit = 7}).stopped != ramify::stopped::finished) continue;
    const auto& table = search.run().table;
    for (const auto [spot, value] : expected.table) REQUIRE(table.value(spot) == value);
}
