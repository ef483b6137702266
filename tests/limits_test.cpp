// Long paths, limits, cancellation, progress, switches and reuse, in every driver.
#include <chrono>
#include <cstdint>
#include <limits>
#include <stop_token>
#include <vector>

#include "support/drivers.hpp"

namespace {

using namespace std::chrono_literals;
using ramify::status;
using ramify::stopped;
using support::with_every_driver;

struct World {
    int length;
    int lanes;  // how many ways there are on from each state, and back
    std::stop_source* alarm = nullptr;
};

// One lane is a corridor with an exact bound. Several are a tree that is too large for anyone.
struct Spot {
    int along = 0;
    std::uint64_t lane = 0;

    void successors(const World& world, auto&& emit) const {
        if (world.alarm != nullptr && along == 3) world.alarm->request_stop();
        step(world, +1, emit);
    }
    void predecessors(const World& world, auto&& emit) const { step(world, -1, emit); }
    [[nodiscard]] int bound(const World& world) const { return world.lanes == 1 ? world.length - along : 0; }

    static auto prunings() {
        return std::tuple{ramify::drop_state("halfway", ramify::heuristic, [](const Spot& s) { return s.along == 5; })};
    }

private:
    void step(const World& world, int way, auto& emit) const {
        const auto lanes = static_cast<std::uint64_t>(world.lanes);
        for (std::uint64_t i = 0; i < lanes; ++i) emit(Spot{along + way, lane * lanes + i});
    }
};

auto cross(World world) { return ramify::problem(Spot{}, World(world)).targets({Spot{world.length, 0}}); }
auto corridor(int length) { return cross({length, 1}); }
auto endless() { return cross({1'000'000'000, 3}); }

}  // namespace

TEST_CASE("a path of a million steps takes linear work and memory, and no deep stack") {
    constexpr int length = 1'000'000;
    with_every_driver([](auto driver) {
        const auto found = driver(corridor(length));
        CHECK(found.status == status::optimal);
        CHECK(found.value == int{length});
        CHECK(found.path.size() == length + 1);
        CHECK(found.stats.expanded <= length + 1);
        CHECK(found.stats.peak_bytes < 200 * length);
    });
    CHECK(ramify::explore(corridor(0), {.radius = length}).table.path({length, 0}).path.size() == length + 1);
}

TEST_CASE("each limit stops an endless search, which says why") {
    with_every_driver([](auto driver) {
        auto search = ramify::search(driver, endless());
        CHECK(search.run({.node_limit = 1000}).stopped == stopped::node_limit);
        CHECK(search.run({.node_limit = 500}).stats.expanded == 1500);
        CHECK(search.run({.time_limit = 0s}).stopped == stopped::time_limit);
        const auto& found = search.run({.time_limit = 2ms});
        CHECK(found.stopped == stopped::time_limit);
        CHECK(found.status == status::unknown);
    });
}

TEST_CASE("the memory limit holds when blocks are large, and most of it is used") {
    constexpr std::size_t limit = 24 << 20;
    const auto check = [](auto driver) {
        const auto found = driver(endless(), {.memory_limit = limit});
        CHECK(found.stopped == stopped::memory_limit);
        CHECK(found.stats.peak_bytes <= std::size_t{limit});
        CHECK(found.stats.peak_bytes > limit / 2);
    };
    support::with_each(check, ramify::bfs, ramify::astar, ramify::bidirectional, ramify::branch_and_bound, ramify::beam,
                       ramify::explore);
}

TEST_CASE("a search can be cancelled before it begins or from within") {
    with_every_driver([](auto driver) {
        std::stop_source alarm;
        const auto problem = cross({1'000'000'000, 3, &alarm});
        CHECK(driver(problem, {.stop = alarm.get_token()}).stopped == stopped::cancelled);
        const auto again = driver(problem, {.stop = alarm.get_token()});
        CHECK(again.stopped == stopped::cancelled);
        CHECK(again.stats.expanded == 0);
    });
}

TEST_CASE("progress is reported while a search runs") {
    std::stop_source enough;
    std::vector<ramify::progress> seen;
    const auto note = [&](const ramify::progress& now) {
        seen.push_back(now);
        if (seen.size() == 2) enough.request_stop();
    };
    const auto found = ramify::ida_star(endless(), {.stop = enough.get_token(), .progress = note});
    REQUIRE(seen.size() >= 2);
    CHECK(seen[0].seconds < seen[1].seconds);
    CHECK(seen[0].expanded <= seen[1].expanded);
    CHECK(seen[1].expanded <= found.stats.expanded);
    CHECK(seen[1].bytes > 0);
    CHECK(seen[1].bound > 0);
    CHECK_FALSE(seen[1].value);
}

TEST_CASE("a search that is reset needs no more memory, and counts afresh") {
    with_every_driver([](auto driver) {
        auto search = ramify::search(driver, corridor(5000));
        const ramify::stats first = search.run().stats;
        search.reset(corridor(10));
        CHECK(search.run().value == 10);
        search.reset(corridor(5000));
        const auto& found = search.run({.memory_limit = first.peak_bytes});
        CHECK(found.value == 5000);
        CHECK(found.stats.expanded == first.expanded);
    });
}

TEST_CASE("a heuristic rule is off until asked for, counts its hits, and takes the proof away") {
    CHECK(ramify::bfs(corridor(9)).stats.hits("halfway") == 0);
    const auto found = ramify::bfs(corridor(9), {.with = {"halfway"}});
    CHECK(found.stats.hits("halfway") == 1);
    CHECK(found.status == status::unknown);
    CHECK(found.bound == 9);
    CHECK(found.closest.path.back().along == 4);
}

TEST_CASE("options that make no sense are refused by name") {
    const auto problem = corridor(9);
    CHECK_ERROR(ramify::bfs(problem, {.with = {"typo"}}), "'typo'; the known ones are halfway, duplicates, bound");
    CHECK_ERROR(ramify::bfs(problem, {.without = {"typo"}}), "'typo'");
    CHECK_ERROR(ramify::bfs(problem, {.with = {"bound"}, .without = {"bound"}}), "both on and off");
    CHECK_ERROR(ramify::bfs(problem).stats.hits("typo"), "'typo'");
    CHECK_ERROR(ramify::bfs(problem, {.gap = -1}), "gap");
    CHECK_ERROR(ramify::bfs(problem, {.time_limit = 1.0s * std::numeric_limits<double>::quiet_NaN()}), "NaN");
    CHECK_ERROR(ramify::astar(problem, {.weight = 0.5}), "weight");
    CHECK_ERROR(ramify::bidirectional(problem, {.without = {"duplicates"}}), "duplicates");
    CHECK_ERROR(problem.starts(std::vector<Spot>{}), "at least one start");

    auto search = ramify::search(ramify::bfs, problem);
    search.run({.node_limit = 1});
    CHECK_ERROR(search.run({.without = {"bound"}}), "in the middle");
    CHECK(search.run().value == 9);
}
