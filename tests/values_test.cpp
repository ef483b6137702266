// Values at the edge of their type, and bounds that have tripped other libraries.
#include <chrono>
#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "support/drivers.hpp"

namespace {

using ramify::status;
using support::value_of;

template <class Given>
struct Net {
    struct Edge {
        char from;
        char to;
        Given value;
    };
    std::vector<Edge> edges;
    std::map<char, Given> bounds{};
};

// Edges and bounds are given as `Given`, which may be wider than the value.
template <class V, class Given>
struct Node {
    using value_type = V;
    char name;

    void successors(const Net<Given>& net, auto&& emit) const {
        for (const auto& edge : net.edges) {
            if (edge.from == name) emit(Node{edge.to}, edge.value);
        }
    }
    void predecessors(const Net<Given>& net, auto&& emit) const {
        for (const auto& edge : net.edges) {
            if (edge.to == name) emit(Node{edge.from}, edge.value);
        }
    }
    [[nodiscard]] Given bound(const Net<Given>& net) const {
        return net.bounds.contains(name) ? net.bounds.at(name) : 0;
    }
};

template <class V, class Given>
auto from_s_to_g(Net<Given> net) {
    return ramify::problem(Node<V, Given>{'S'}, std::move(net)).targets({Node<V, Given>{'G'}});
}

auto bytes(Net<int> net) { return from_s_to_g<std::int8_t>(std::move(net)); }
auto reals(Net<double> net) { return from_s_to_g<double>(std::move(net)); }

// Calls test(solve) for every solver, on one thread and on three.
void with_solvers(auto test) {
    support::share_eagerly(true);
    for (const unsigned threads : {1U, 3U}) {
        CAPTURE(threads);
        support::with_every_solver([&](auto driver) {
            test([&](const auto& problem) { return ramify::search(driver, problem).run({.threads = threads}); });
        });
    }
}

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace

TEST_CASE("a bound that is admissible but not consistent still gives the optimum") {
    const auto problem = bytes({{{'S', 'A', 4}, {'S', 'B', 1}, {'B', 'A', 1}, {'A', 'G', 4}}, {{'B', 5}}});
    with_solvers([&](auto solve) {
        const auto found = solve(problem);
        CHECK(found.status == status::optimal);
        CHECK(value_of(found) == 6);
    });
    CHECK(ramify::explore(problem).table.value({'G'}) == 6);
}

TEST_CASE("a sum or an edge that overflows is an error, but the type's maximum is a value like any other") {
    const auto refuses = [](auto solve) {
        CHECK_ERROR(solve(bytes({{{'S', 'A', 100}, {'A', 'G', 28}}})), "overflows");
        CHECK_ERROR(solve(bytes({{{'S', 'G', 300}}})), "overflows");
        CHECK_ERROR(solve(reals({{{'S', 'A', 1e308}, {'A', 'G', 1e308}}})), "overflows");
    };
    with_solvers([&](auto solve) {
        refuses(solve);
        const auto found = solve(bytes({{{'S', 'A', 100}, {'A', 'G', 27}}}));
        CHECK(found.status == status::optimal);
        CHECK(value_of(found) == 127);
    });
    refuses(ramify::explore);
    CHECK_ERROR(bytes({}).cutoff(300), "overflows");
}

TEST_CASE("a bound of the type's maximum, or beyond, does not wrap round") {
    with_solvers([](auto solve) {
        for (const int huge : {127, std::numeric_limits<int>::max()}) {
            const auto found = solve(bytes({{{'S', 'G', 9}, {'S', 'X', 5}, {'X', 'Y', 1}}, {{'X', huge}}}));
            CHECK(found.status == status::optimal);
            CHECK(value_of(found) == 9);
            CHECK(found.stats.expanded <= 2);
        }
    });
}

TEST_CASE("NaN is an error, and an infinite edge or bound is no way on") {
    const auto refuses = [](auto solve) {
        CHECK_ERROR(solve(reals({{{'S', 'G', not_a_number}}})), "NaN");
        CHECK_ERROR(solve(reals({{{'S', 'G', -infinity}}})), "infinite");
    };
    with_solvers([&](auto solve) {
        refuses(solve);
        CHECK_ERROR(solve(reals({{{'S', 'G', 1}}, {{'S', not_a_number}}})), "NaN");
        CHECK(solve(reals({{{'S', 'G', infinity}}})).status == status::infeasible);
        CHECK(solve(reals({{{'S', 'A', 1}}, {{'S', infinity}}})).stats.expanded == 0);
    });
    refuses(ramify::explore);
    CHECK(ramify::explore(reals({{{'S', 'G', infinity}}})).table.size() == 1);
}

TEST_CASE("a negative edge needs a bound, and a driver that can allow for it") {
    const auto downhill = reals({{{'S', 'G', 1}, {'S', 'A', 2}, {'A', 'G', -5}}, {{'S', -3}, {'A', -5}}});
    support::with_each([&](auto driver) { CHECK(value_of(ramify::search(driver, downhill).run()) == -3); }, ramify::bfs,
                       ramify::astar, ramify::branch_and_bound, ramify::ida_star, ramify::beam, ramify::anytime_beam,
                       ramify::all_paths, ramify::k_best);
    CHECK(ramify::dijkstra(downhill).status == status::feasible);  // it stops short of the edge, but knows better
    CHECK_ERROR(ramify::bidirectional(downhill), "negative");
    const auto in_the_way = reals({{{'S', 'A', 2}, {'A', 'G', -1}}});
    CHECK_ERROR(ramify::dijkstra(in_the_way), "negative");
    CHECK_ERROR(ramify::bidirectional(in_the_way), "negative");

    const auto negated_scores =
        ramify::problem(0).values<int>().successors([](int n, auto& emit) { emit(n + 1, -n); }).goal([](int n) {
            return n == 5;
        });
    CHECK_ERROR(ramify::dijkstra(negated_scores), "negative");
}

TEST_CASE("sorting out a great many close values can be stopped at any time, and goes on") {
    // The queue asks for the time after every 5,000 or so that it sorts, however fast the machine is.
    Net<double> net{{{'A', 'B', 1}, {'B', 'G', 1}}};
    for (int value = 1'000'000; value >= 900'000; --value) net.edges.push_back({'S', 'A', static_cast<double>(value)});
    const auto in_many_runs = [&](auto driver) {
        auto search = ramify::search(driver, reals(net));
        int runs = 1;
        while (search.run({.time_limit = std::chrono::nanoseconds(1)}).stopped == ramify::stopped::time_limit) ++runs;
        CHECK(runs > 10);
        CHECK(search.run().status == status::optimal);
        CHECK(value_of(search.run()) == 900'002);
    };
    support::with_each(in_many_runs, ramify::astar, ramify::bidirectional, ramify::all_paths, ramify::k_best);
}

TEST_CASE("an edge may depend on the value so far") {
    const auto rush_hour = ramify::problem(0)
                               .values<int>()
                               .successors([](int n, auto& emit) { emit(n + 1, 1 + emit.so_far()); })
                               .goal([](int n) { return n == 5; });
    CHECK(ramify::dijkstra(rush_hour).value == 31);
}

TEST_CASE("an unreachable goal is infeasible, with the way to the closest state") {
    support::with_every_driver([](auto driver) {
        const auto found = driver(bytes(
            {{{'S', 'A', 1}, {'A', 'B', 1}, {'B', 'C', 1}, {'G', 'G', 0}}, {{'S', 9}, {'A', 7}, {'B', 2}, {'C', 4}}}));
        CHECK(found.status == status::infeasible);
        REQUIRE_FALSE(found.closest.path.empty());
        if (driver.name != "bidirectional") CHECK(found.closest.path.back().name == 'B');  // that one stops early
    });
}
