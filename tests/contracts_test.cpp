// A model that breaks a promise gets an error that names it, and never a false proof or a search without end.
#include <random>

#include "support/drivers.hpp"
#include "support/network.hpp"

namespace {

using ramify::status;
using support::from_zero;
using support::with_each;
using Net = support::Network<int>;

void with_forward_drivers(auto test) {
    with_each(test, ramify::bfs, ramify::astar, ramify::branch_and_bound, ramify::ida_star, ramify::beam,
              ramify::anytime_beam);
}

// From 0 to 10 in steps of 1, and over a bridge from 1 to 10 if there is one.
Net road(bool bridge, int toll = 1) {
    return {[=](int at, auto& emit) {
                if (at < 10) emit(at + 1, toll);
                if (at == 1 && bridge) emit(10, toll);
            },
            10};
}

struct Cell {
    int x = 0;
    int y = 0;
    int steps = 0;  // which == ignores

    bool operator==(const Cell& other) const { return x == other.x && y == other.y; }
    void successors(auto&& emit) const {
        if (x < 3) emit({x + 1, y, steps + 1});
        if (y < 3) emit({x, y + 1, steps + 1});
    }
};

struct Size {
    int width;
    int height;
};

// Its rank multiplies by the height, which is right only in a square.
struct Misranked {
    int x = 0;
    int y = 0;

    void successors(Size size, auto&& emit) const {
        if (x + 1 < size.width) emit({x + 1, y});
        if (y + 1 < size.height) emit({x, y + 1});
    }
    [[nodiscard]] bool goal(Size size) const { return x + 1 == size.width && y + 1 == size.height; }
    [[nodiscard]] int rank(Size size) const { return y * size.height + x; }
    static int ranks(Size size) { return size.width * size.height; }
};

// It walks to and fro to fetch a key, and the keys held are the stage.
struct Walker {
    int x = 0;
    int keys = 0;

    void successors(auto&& emit) const {
        if (x > 0) emit({x - 1, keys});
        if (x < 30) emit({x + 1, keys});
        if (x == 30 && keys == 0) emit({29, 1});
    }
    [[nodiscard]] bool goal() const { return x == 0 && keys == 1; }
    [[nodiscard]] int stage() const { return keys; }
};

}  // namespace

TEST_CASE("a path that does not play again as it was found is an error") {
    with_forward_drivers([](auto driver) {
        int calls = 0;
        const auto fickle = [&](int at, auto& emit) {
            if (at == 0) emit(++calls == 1 ? 1 : 2, 1);
        };
        CHECK_ERROR(driver(from_zero(Net{fickle, 1, [](int at) { return at == 0 ? 1 : 0; }})), "same children");
        calls = 0;
        const auto cheaper = [&](int at, auto& emit) {
            if (at == 0) emit(1, ++calls == 1 ? 5 : 1);
        };
        CHECK_ERROR(driver(from_zero(Net{cheaper, 1, [](int at) { return at == 0 ? 5 : 0; }})), "same children");
    });
}

TEST_CASE("a solution that beats bound() on its own way is an error") {
    Net net = road(false);
    net.bound = [](int at) { return at == 4 ? 7 : 0; };
    const auto refuses = [&](auto driver) {
        CHECK_ERROR(driver(from_zero(net)), "bound() is wrong: a solution beat it");
    };
    with_forward_drivers(refuses);
    with_each(refuses, ramify::all_paths, ramify::k_best);
}

TEST_CASE("an incumbent is played") {
    const auto yesterday = ramify::astar(from_zero(road(true)));
    CHECK(ramify::astar(from_zero(road(true)).incumbent(yesterday)).value == 2);
    CHECK_ERROR(ramify::astar(from_zero(road(false)).incumbent(yesterday)), "incumbent is no solution");
    CHECK_ERROR(ramify::astar(from_zero(road(true, 2)).incumbent(yesterday)), "incumbent is no solution");

    auto short_of_the_goal = yesterday;
    short_of_the_goal.path.pop_back();
    CHECK_ERROR(ramify::astar(from_zero(road(true)).incumbent(short_of_the_goal)), "incumbent is no solution");
    short_of_the_goal.path.clear();
    CHECK_ERROR(ramify::astar(from_zero(road(true)).incumbent(short_of_the_goal)), ".cutoff");
}

TEST_CASE("an edge that predecessors leaves out is an error") {
    Net net = road(true);
    net.edges_into = [](int at, auto& emit) {
        if (at > 0) emit(at - 1, 1);
    };
    CHECK_ERROR(ramify::bidirectional(from_zero(net)), "predecessors does not");
}

TEST_CASE("a cycle that improves the value is an error in every driver") {
    for (const int length : {1, 2, 7, 300}) {
        CAPTURE(length);
        const auto ring = [=](int at, auto& emit) {
            if (at < length) emit((at + 1) % length, at == 0 ? -length : 1);
        };
        const auto problem = from_zero(Net{ring, -1, [](int /*unused*/) { return -1000; }});
        const auto refuses = [&](auto driver) {
            CHECK_ERROR(driver(problem, {.node_limit = 1'000'000}), "a cycle improves");
        };
        with_forward_drivers(refuses);
        with_each(refuses, ramify::all_paths, ramify::k_best, ramify::explore);
        CHECK(ramify::beam(problem, {.depth = 1000}).stopped == ramify::stopped::finished);
    }
}

TEST_CASE("a stage with a cycle ends") {
    CHECK(ramify::beam(Walker{}).value == 60);
    CHECK(ramify::anytime_beam(Walker{}, {.threads = 2}).status == status::optimal);
}

TEST_CASE("branch and bound comes back from a dive that has no end, or that found a poor solution") {
    const auto away_first = [](int at, auto& emit) {
        emit(at + 1, 1);
        emit(at - 1, 1);
    };
    const auto all_round = [](int at, auto& emit) {
        for (const int step : {1, 2, 3, -50}) emit((at + step + 200) % 200, 1);
    };
    for (const unsigned threads : {1U, 2U}) {
        for (const Net& net : {Net{away_first, -2}, Net{all_round, 100}}) {
            const auto found = ramify::branch_and_bound(from_zero(net), {.node_limit = 100'000, .threads = threads});
            CHECK(found.status == status::optimal);
            CHECK(found.value == 2);
        }
    }
}

TEST_CASE("the user's == decides, and a hash that disagrees with it is noticed") {
    CHECK(ramify::bfs(ramify::problem(Cell{}).targets({Cell{3, 3}})).value == 6);
    CHECK_ERROR(ramify::bfs(ramify::problem(Cell{}).targets(std::vector(20, Cell{3, 3}))), "hash differently");
    CHECK_ERROR(ramify::explore(Cell{}), "hash differently");
}

TEST_CASE("two keys with one rank are noticed, in a small space and in a large one") {
    CHECK(ramify::bfs(ramify::problem(Misranked{}, Size{5, 5})).value == 8);
    for (const Size size : {Size{8, 3}, Size{900, 500}}) {
        const auto problem = ramify::problem(Misranked{}, size);
        CHECK_ERROR(ramify::bfs(problem), "same rank()");
        CHECK_ERROR(ramify::explore(problem, {.keep = ramify::keep::counts}), "same rank()");
    }
}

TEST_CASE("a copied table of explore says when its search has moved on") {
    auto search = ramify::search(ramify::explore, from_zero(road(true)));
    const auto part = search.run({.node_limit = 2});
    const auto whole = search.run();
    CHECK_ERROR(part.table.value({1}), "run further");
    CHECK(whole.table.value({3}) == 3);
    search.reset({5});
    CHECK_ERROR(whole.table.value({3}), "reset");
    CHECK(search.run().table.value({6}) == 1);
}
