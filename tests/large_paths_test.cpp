// all_paths and k_best on spaces that are too large to list.
#include <doctest/doctest.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ramify/search/all_paths.hpp>
#include <ramify/search/k_best.hpp>
#include <ramify/search/search.hpp>
#include <tuple>
#include <vector>

#include "support/sanitized.hpp"

namespace {

using namespace std::chrono_literals;
using ramify::status;

// On an endless plane. Sideways steps cost `sideways`, within a strip of that `width` if one is given.
struct Plane {
    int x, y;
    int sideways = 1;
    int width = 0;
};

struct Point {
    using value_type = int;
    int x = 0, y = 0;

    void successors(const Plane& plane, auto&& emit) const {
        emit({x + 1, y}, 1);
        emit({x - 1, y}, 1);
        for (const int next : {y + 1, y - 1}) {
            if (plane.width == 0 || (next >= 0 && next < plane.width)) emit({x, next}, plane.sideways);
        }
    }
    [[nodiscard]] bool goal(const Plane& plane) const { return x == plane.x && y == plane.y; }
    [[nodiscard]] int bound(const Plane& plane) const {
        return std::abs(plane.x - x) + plane.sideways * std::abs(plane.y - y);
    }
};

auto walk_to(Plane plane) { return ramify::problem(Point{}, Plane(plane)); }

}  // namespace

TEST_CASE("paths are counted without being listed, and a count that overflows is left out") {
    const auto fits = ramify::all_paths(walk_to({33, 33}));
    CHECK(fits.count == std::uint64_t{7'219'428'434'016'265'740});  // 66 choose 33
    CHECK(fits.states.size() == 34 * 34);
    CHECK(fits.stats.expanded == 34 * 34);

    const auto too_many = ramify::all_paths(walk_to({34, 34}));
    CHECK(too_many.status == status::optimal);
    CHECK_FALSE(too_many.count);
    CHECK_FALSE(too_many.cyclic);
    CHECK(too_many.lines.begin()->path.size() == 69);
}

TEST_CASE("cycles of value zero are reported, and the loop-free lines still come") {
    const auto found = ramify::all_paths(walk_to({.x = 3, .y = 0, .sideways = 0, .width = 4}));
    CHECK(found.cyclic);
    CHECK_FALSE(found.count);
    int lines = 0;
    for (const auto& line : found.lines) lines += line.path.back().x == 3;
    CHECK(lines == 4 * 4 * 4);  // a free choice of lane for each step ahead
}

TEST_CASE("a blind alley full of free cycles does not hold up the lines") {
    const auto found = ramify::all_paths(ramify::problem(0)
                                             .values<int>()
                                             .successors([](int room, auto& emit) {
                                                 for (int next = 0; next < 30; ++next) emit(next, 0);
                                                 if (room == 0) emit(-1, 1);
                                             })
                                             .targets({-1}));
    std::vector<std::vector<int>> lines;
    for (const auto& line : found.lines) lines.push_back(line.path);
    CHECK(lines == std::vector<std::vector<int>>{{0, -1}});
}

TEST_CASE("lines that outlive their search are an error, unless they own it") {
    const auto outlived = [] {
        auto search = ramify::search(ramify::all_paths, walk_to({2, 2}));
        const auto kept = search.run();
        CHECK(kept.lines.begin()->path.size() == 5);
        search.reset(walk_to({1, 0}));
        CHECK_THROWS_AS(std::ignore = kept.lines.begin(), ramify::error);
        auto next = search.run();
        CHECK_THROWS_AS(std::ignore = kept.lines.begin(), ramify::error);
        CHECK(next.lines.begin()->path.size() == 2);
        return next;
    }();
    CHECK_THROWS_AS(std::ignore = outlived.lines.begin(), ramify::error);
    CHECK(outlived.count == 1);

    const auto owner = ramify::search(ramify::all_paths, walk_to({0, 0})).run();
    CHECK(owner.lines.begin()->path.size() == 1);
}

TEST_CASE("the k best on an endless plane") {
    const auto found = ramify::k_best(walk_to({3, 3}), 25);
    CHECK(found.status == status::optimal);
    REQUIRE(found.lines.size() == 25);
    CHECK(found.lines[19].value == 6);  // 6 choose 3 are shortest
    CHECK(found.lines[20].value == 8);
    CHECK(found.stats.expanded < 100);
    CHECK_THROWS_AS(ramify::k_best(walk_to({3, 3}), 0), ramify::error);
}

TEST_CASE("with fewer than k paths in an endless space, a limit still gives those that there are") {
    const auto found = ramify::k_best(walk_to({.x = 3, .y = 0, .width = 1}), 2, {.node_limit = 1000});
    CHECK(found.stopped == ramify::stopped::node_limit);
    CHECK(found.status == status::feasible);
    CHECK(found.lines.size() == 1);
    CHECK(found.proved == 1);
}

TEST_CASE("a ranking that the clock interrupts goes on to the same answer") {
    const auto whole = ramify::k_best(walk_to({6, 6}), {.k = 3000});
    auto search = ramify::search(ramify::k_best, walk_to({6, 6}), 3000);
    while (search.run({.time_limit = 200us}).stopped != ramify::stopped::finished) {
    }
    REQUIRE(search.run().lines.size() == 3000);
    CHECK(search.run().lines.back().value == whole.lines.back().value);
    CHECK(ramify::k_best(walk_to({30, 30}), SIZE_MAX, {.time_limit = 5ms}).stopped == ramify::stopped::time_limit);
}

TEST_CASE("a path of a million steps") {
    constexpr int length = support::cases(1'000'000);
    const auto corridor = walk_to({.x = length, .y = 0, .width = 1});
    const auto all = ramify::all_paths(corridor);
    CHECK(all.count == 1);
    CHECK(all.lines.begin()->path.size() == length + 1);
    CHECK(ramify::k_best(corridor, 1).lines.at(0).value == length);
}

// Quadratic work would take many minutes here.
TEST_CASE("a long corridor that runs both ways, with a free loop in each room") {
    constexpr int length = support::cases(300'000);
    const auto doors = [](int room, auto& emit) {
        emit(room, 0);
        if (room > 0) emit(room - 1, 1);
        if (room < length) emit(room + 1, 1);
    };
    const auto corridor = ramify::problem(0).values<int>().successors(doors).targets({length});
    const auto all = ramify::all_paths(corridor);
    CHECK(all.cyclic);
    CHECK(all.lines.begin()->path.size() == length + 1);

    const auto ranked = ramify::k_best(corridor, 2);
    CHECK(ranked.status == status::optimal);
    CHECK(ranked.lines.size() == 1);
}
