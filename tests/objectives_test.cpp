// Values whose sum is the maximum, estimates with fractions, and several resources, each against a plain computation.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <climits>
#include <ramify/ramify.hpp>
#include <random>
#include <vector>

namespace {

constexpr int size = 12;

struct Edge {
    int from, to, value, fuel, time;
};
using Edges = std::vector<Edge>;

// Every edge leads to a greater number unless there may be `cycles`.
Edges random_edges(unsigned seed, bool cycles) {
    std::minstd_rand random(seed);
    const auto roll = [&](int below) { return static_cast<int>(random() % static_cast<unsigned>(below)); };
    Edges edges;
    while (edges.size() < 40) {
        const Edge edge{roll(size), roll(size), roll(20), roll(6), roll(6)};
        if (cycles || edge.from < edge.to) edges.push_back(edge);
    }
    return edges;
}

struct Place {
    using value_type = ramify::peak<int>;
    int at = 0;

    void successors(const Edges& edges, auto&& emit) const {
        for (const Edge& edge : edges) {
            if (edge.from == at) emit(Place{edge.to}, edge.value);
        }
    }
    void predecessors(const Edges& edges, auto&& emit) const {
        for (const Edge& edge : edges) {
            if (edge.to == at) emit(Place{edge.from}, edge.value);
        }
    }
    [[nodiscard]] int bound(const Edges& edges) const {
        int least = at == size - 1 ? 0 : INT_MAX;
        for (const Edge& edge : edges) least = edge.from == at ? std::min(least, edge.value) : least;
        return least;
    }
};

// By Bellman and Ford. INT_MAX if there is no way.
int least_peak(const Edges& edges) {
    std::vector<int> least(size, INT_MAX);
    least[0] = 0;
    const auto at = [&](int place) -> int& { return least[static_cast<std::size_t>(place)]; };
    for (int round = 0; round < size; ++round) {
        for (const Edge& edge : edges) at(edge.to) = std::min(at(edge.to), std::max(at(edge.from), edge.value));
    }
    return least.back();
}

struct Truck {
    using value_type = int;
    int at = 0, fuel = 12, time = 12;

    void successors(const Edges& edges, auto&& emit) const {
        for (const Edge& edge : edges) {
            if (edge.from == at && edge.fuel <= fuel && edge.time <= time)
                emit(Truck{edge.to, fuel - edge.fuel, time - edge.time}, edge.value);
        }
    }
    [[nodiscard]] bool goal() const { return at == size - 1; }
};

}  // namespace

TEST_CASE("every driver that takes a peak finds the least") {
    for (unsigned seed = 1; seed <= 200; ++seed) {
        INFO("seed ", seed);
        const auto problem = ramify::problem(Place{}, random_edges(seed, true)).targets({Place{size - 1}});
        const int least = least_peak(random_edges(seed, true));
        const auto check = [&](const auto& found) {
            CHECK(found.value.value_or(INT_MAX).value == least);
            CHECK(found.status == (least == INT_MAX ? ramify::status::infeasible : ramify::status::optimal));
        };
        check(ramify::bfs(problem));
        check(ramify::dijkstra(problem));
        check(ramify::astar(problem));
        check(ramify::ida_star(problem));
        check(ramify::branch_and_bound(problem));
        check(ramify::anytime_beam(problem));
        check(ramify::bidirectional(problem));
        CHECK(ramify::explore(problem).table.value(Place{size - 1}).value_or(INT_MAX).value == least);
        CHECK(ramify::branch_and_bound(problem, {.gap = 0.5}).value.value_or(INT_MAX).value <= 2.0 * least);
    }
}

TEST_CASE("what a peak cannot do is refused") {
    using Problem = decltype(ramify::problem(Place{}, Edges{}).targets({Place{}}));
    CHECK_FALSE(ramify::all_paths.refusal<Problem>().empty());
    CHECK_FALSE(ramify::k_best.refusal<Problem>().empty());
    CHECK_THROWS_AS(ramify::astar(ramify::problem(Place{}, Edges{{0, 1, -1, 0, 0}}).targets({Place{1}})),
                    ramify::error);
}

TEST_CASE("an estimate's fraction decides between states of equal value") {
    const Edges edges{{0, 1, 1, 0, 0},  {0, 2, 1, 0, 0},  {0, 3, 1, 0, 0},
                      {1, 11, 1, 0, 0}, {2, 11, 1, 0, 0}, {3, 11, 1, 0, 0}};
    const auto problem =
        ramify::problem(Truck{}, edges).estimate([](const Truck& t) { return t.at == 2 ? 0.25 : 0.5; });
    CHECK(ramify::astar(problem).path.at(1).at == 2);
    CHECK(ramify::beam(problem, {.width = 1}).path.at(1).at == 2);
}

TEST_CASE("bfs with several resources keeps the optimum") {
    const auto key = [](const Truck& truck) { return truck.at; };
    for (unsigned seed = 1; seed <= 300; ++seed) {
        INFO("seed ", seed);
        const auto plain = ramify::problem(Truck{}, random_edges(seed, seed % 2 == 0));
        const auto two = plain.key(key).resource([](const Truck& t) { return std::pair{t.fuel, t.time}; });
        const auto three =
            plain.key(key).resource([](const Truck& t) { return std::array{t.fuel, t.time, t.fuel + t.time}; });
        const auto expected = ramify::bfs(plain).value;
        CHECK(ramify::bfs(two).value == expected);
        CHECK(ramify::bfs(two, {.without = {"dominance"}}).value == expected);
        CHECK(ramify::bfs(three).value == expected);
        CHECK(ramify::bfs(two).stats.expanded == ramify::bfs(three).stats.expanded);
    }
}
