// Long paths, limits, cancellation, progress, switches and reuse, in every driver.
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "support/drivers.hpp"
#include "support/process_limits.hpp"

namespace {

using namespace std::chrono_literals;
using ramify::status;
using ramify::stopped;
using support::with_every_driver;
using support::with_every_solver;

struct World {
    int length;
    std::uint64_t lanes;  // how many ways there are on from each state, and back: 1 or 3
    std::stop_source* alarm = nullptr;
};

std::atomic<long> comparisons = 0;

// One lane is a corridor with an exact bound. Several are a tree that is too large for anyone.
struct Spot {
    int along = 0;
    std::uint64_t lane = 0;

    void successors(const World& world, auto&& emit) const {
        if (world.alarm != nullptr && along == 3) world.alarm->request_stop();
        for (std::uint64_t i = 0; i < world.lanes; ++i) emit(Spot{along + 1, lane * world.lanes + i});
    }
    void predecessors(const World& world, auto&& emit) const {
        constexpr std::uint64_t one_third = 0xAAAAAAAAAAAAAAAB;  // modulo 2^64
        for (std::uint64_t i = 0; i < world.lanes; ++i) emit(Spot{along - 1, (lane - i) * one_third});
    }
    [[nodiscard]] int bound(const World& world) const { return world.lanes == 1 ? world.length - along : 0; }

    // Along a corridor this is a poor hash: the identity on multiples of 2^20.
    friend std::size_t hash_value(const Spot& s) {
        return (static_cast<std::size_t>(s.along) << 20) + s.lane * 0x9E3779B97F4A7C15;
    }
    bool operator==(const Spot& other) const {
        comparisons.fetch_add(1, std::memory_order_relaxed);
        return along == other.along && lane == other.lane;
    }

    static auto prunings() {
        return std::tuple{ramify::drop_state("halfway", ramify::heuristic, [](const Spot& s) { return s.along == 5; })};
    }
};

auto cross(World world) { return ramify::problem(Spot{}, World(world)).targets({Spot{world.length, 0}}); }
auto corridor(int length) { return cross({length, 1}); }
auto endless() { return cross({1'000'000'000, 3}); }

// Calls test(search, threads) with a search of each driver that would fill any memory.
void with_hungry_searches(auto test) {
    for (const unsigned threads : {1U, 3U}) {
        CAPTURE(threads);
        const auto one = [&](auto driver) {
            const bool needs_depth = driver.name == "ida_star";
            test(ramify::search(driver, needs_depth ? corridor(1'000'000'000) : endless()), threads);
        };
        with_every_solver(one);
        support::with_each(one, ramify::explore);
    }
}

}  // namespace

TEST_CASE("a path of a million steps takes linear work and memory, and no deep stack, even with a poor hash") {
    constexpr int length = 1'000'000;
    const auto check = [](auto found, const auto& path_of) {
        CHECK(found.stats.expanded <= length + 1);
        CHECK(found.stats.peak_bytes < 200 * length);
        CHECK(path_of(found).size() == length + 1);
        CHECK(comparisons.exchange(0) < 8 * length);
    };
    const auto best_path = [](const auto& found) {
        CHECK(found.status == status::optimal);
        CHECK(support::value_of(found) == int{length});
        if constexpr (requires { found.path; }) {
            return found.path;
        } else {
            return found.lines.begin()->path;
        }
    };
    for (const unsigned threads : {1U, 3U}) {
        CAPTURE(threads);
        with_every_solver([&](auto driver) {
            auto found = ramify::search(driver, corridor(length)).run({.threads = threads});
            check(std::move(found), best_path);
        });
        check(ramify::explore(corridor(0), {.radius = length}, {.threads = threads}),
              [](const auto& all) { return all.table.path({length, 0}).path; });
    }
}

TEST_CASE("each limit stops an endless search, which says why") {
    with_every_solver([](auto driver) {
        auto search = ramify::search(driver, endless());
        CHECK(search.run({.node_limit = 1000}).stopped == stopped::node_limit);
        CHECK(search.run({.node_limit = 500}).stats.expanded == 1500);
        CHECK(search.run({.time_limit = 0s}).stopped == stopped::time_limit);
        const auto& found = search.run({.time_limit = 2ms});
        CHECK(found.stopped == stopped::time_limit);
        CHECK(found.status == status::unknown);
    });
}

TEST_CASE("ranking and counting ties can be stopped at any time, and go on") {
    const auto in_many_runs = [](auto driver) {
        auto search = ramify::search(driver, corridor(3000));
        search.run({.node_limit = 3000});  // all but the target
        int runs = 1;
        while (search.run({.time_limit = 1ns}).stopped == stopped::time_limit) ++runs;
        CHECK(runs > 40);
        CHECK(search.run().lines.begin()->path.size() == 3001);
    };
    support::with_each(in_many_runs, ramify::all_paths, ramify::k_best);
}

TEST_CASE("the memory limit holds for the whole process, and most of it is used") {
    constexpr std::size_t limit = 24 << 20;
    const bool weighed = support::process_can_be_weighed();
    with_hungry_searches([&](auto search, unsigned threads) {
        const support::Peak peak;
        const auto& found = search.run({.memory_limit = limit, .threads = threads});
        CHECK(found.stopped == stopped::memory_limit);
        CHECK(found.stats.peak_bytes <= std::size_t{limit});
        CHECK(found.stats.peak_bytes > limit / 2);
        if (weighed) CHECK(peak.growth() < limit * 1.1);
    });
}

TEST_CASE("when the system refuses memory, a search stops as at its own limit, and can go on") {
    if (!support::process_can_be_weighed()) return;
    with_hungry_searches([](auto search, unsigned threads) {
        std::optional<support::AddressLimit> limit(32 << 20);
        const auto& found = search.run({.threads = threads});
        limit.reset();
        CHECK(found.stopped == stopped::memory_limit);
        CHECK(found.stats.peak_bytes > 8 << 20);
        CHECK(search.run({.node_limit = 1000}).stopped == stopped::node_limit);
    });
}

TEST_CASE("a result that can be as large as the search is counted too") {
    if (!support::process_can_be_weighed()) return;
    const auto check = [](auto driver) {
        const support::Peak peak;
        auto search = ramify::search(driver, corridor(1'000'000));
        CHECK(static_cast<double>(search.run().stats.peak_bytes) * 1.1 > static_cast<double>(peak.growth()));
    };
    support::with_each(check, ramify::branch_and_bound, ramify::all_paths, ramify::k_best);
}

TEST_CASE("depth first, only the beginning of a very long way to the closest state is kept") {
    const auto lost = ramify::ida_star(corridor(1'000'000), {.node_limit = 500'000});
    CHECK(lost.closest.path.size() >= 1000);
    CHECK(lost.closest.path.size() * sizeof(Spot) <= 1 << 20);
}

TEST_CASE("making a large table for a depth-first search can be stopped") {
    auto search = ramify::search(ramify::branch_and_bound, corridor(9), {.table = 1 << 18});
    CHECK(search.run({.time_limit = 1ns}).stats.expanded == 0);
    CHECK(search.run().value == 9);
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
