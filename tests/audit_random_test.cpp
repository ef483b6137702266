// No finding on a correct model, whatever is cut off; and on small ones, a finding exactly when brute force has one.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ramify/inspect/audit.hpp>
#include <random>
#include <string>
#include <vector>

namespace {

// A random graph with cycles, and the exact value of each node's best finish.
template <class V, bool Maximise>
struct Graph {
    struct Edge {
        std::size_t to;
        V value;
        bool banned = false;
    };
    std::vector<std::vector<Edge>> edges;
    std::vector<char> goals;
    std::vector<std::optional<V>> best;

    // Heights make edges of either sign, but no cycle that improves.
    Graph(std::mt19937& random, std::size_t size, V unit) : edges(size), goals(size) {
        std::vector<int> height(size);
        for (int& each : height) each = static_cast<int>(random() % 5);
        for (std::size_t from = 0; from < size; ++from) {
            goals[from] = random() % 12 == 0 ? 1 : 0;
            for (auto count = random() % 3 + 1; count > 0; --count) {
                const std::size_t to = (from + size + random() % 9 - 3) % size;
                const int cost = 1 + static_cast<int>(random() % 4) + height[to] - height[from];
                edges[from].push_back({to, static_cast<V>(Maximise ? -cost : cost) * unit});
            }
        }
        best = finishes();
    }

    static bool better(V a, V b) { return Maximise ? a > b : a < b; }

    [[nodiscard]] std::vector<std::optional<V>> finishes() const {
        std::vector<std::optional<V>> values(edges.size());
        for (std::size_t round = 0; round <= edges.size(); ++round) {
            for (std::size_t from = 0; from < edges.size(); ++from) {
                if (round == 0 && goals[from] != 0) values[from] = V{};
                for (const Edge& edge : edges[from]) {
                    if (edge.banned || !values[edge.to]) continue;
                    const V value = edge.value + *values[edge.to];
                    if (!values[from] || better(value, *values[from])) values[from] = value;
                }
            }
        }
        return values;
    }

    [[nodiscard]] std::vector<char> reachable() const {
        std::vector<char> seen(edges.size());
        seen[0] = 1;
        for (std::size_t round = 0; round < edges.size(); ++round) {
            for (std::size_t from = 0; from < edges.size(); ++from) {
                for (const Edge& edge : edges[from]) seen[edge.to] |= seen[from];
            }
        }
        return seen;
    }
};

// Its bound is exact, and its count of steps, which the key leaves out, makes the space endless if `counts` is set.
template <class V, bool Maximise>
struct Node {
    using value_type = V;
    using move_type = std::size_t;
    using Map = Graph<V, Maximise>;
    static constexpr auto sense = Maximise ? ramify::maximise : ramify::minimise;

    std::size_t at = 0;
    int counts = 0;
    int steps = 0;

    void successors(const Map& map, auto&& emit) const {
        for (std::size_t i = 0; i < map.edges[at].size(); ++i)
            emit(Node{map.edges[at][i].to, counts, steps + counts}, map.edges[at][i].value, i);
    }
    [[nodiscard]] bool goal(const Map& map) const { return map.goals[at] != 0; }
    [[nodiscard]] std::optional<V> bound(const Map& map) const { return map.best[at]; }
    [[nodiscard]] std::size_t key() const { return at; }

    static auto prunings() {
        const auto detour = [](const Map& map, const Node& node, std::size_t i) {
            const auto& edge = map.edges[node.at][i];
            if (!map.best[edge.to]) return true;
            return std::abs(static_cast<double>(edge.value + *map.best[edge.to] - *map.best[node.at])) > 0.01;
        };
        const auto banned = [](const Map& map, const Node& node, std::size_t i) {
            return map.edges[node.at][i].banned;
        };
        return std::tuple{ramify::skip_move("detour", ramify::exact, detour),
                          ramify::skip_move("banned", ramify::heuristic, banned)};
    }
};

template <class V, bool Maximise>
void check_correct_graphs(V unit) {
    std::mt19937 random(7);
    for (unsigned round = 0; round < 120; ++round) {
        const Graph<V, Maximise> map(random, 5 + random() % 60, unit);
        const auto problem = ramify::problem(Node<V, Maximise>{.counts = static_cast<int>(round % 2)}, map);
        const auto report = ramify::audit(problem, {.work = 50U << (round / 2 % 10), .seed = round});
        INFO("round ", round);
        CHECK(report);
        if (round % 2 == 1) CHECK_FALSE(report.checked.exhaustive);
    }
}

TEST_CASE("correct graphs give no finding under any budget") {
    check_correct_graphs<int, false>(1);
    check_correct_graphs<int, true>(1);
    check_correct_graphs<double, false>(0.1);
}

template <bool Maximise>
void check_banned_edges() {
    std::mt19937 random(11);
    int harmful = 0;
    constexpr int rounds = 200;
    for (int round = 0; round < rounds; ++round) {
        Graph<int, Maximise> map(random, 5 + random() % 30, 1);
        map.edges[random() % map.edges.size()][0].banned = true;
        const auto left = map.finishes();
        const auto seen = map.reachable();
        bool loses = false;
        for (std::size_t i = 0; i < left.size(); ++i) loses = loses || (seen[i] != 0 && left[i] != map.best[i]);
        harmful += loses ? 1 : 0;

        const auto report =
            ramify::audit(ramify::problem(Node<int, Maximise>{}, map), {.with = {"banned"}, .without = {"detour"}});
        REQUIRE(report.findings.size() == (loses ? 1 : 0));
        if (!loses) continue;
        const auto& found = report.findings[0];
        int so_far = 0;
        for (std::size_t i = 0; i < found.moves.size(); ++i)
            so_far += map.edges[found.path[i].at][found.moves[i]].value;
        const std::size_t at = found.path.back().at;
        CHECK(found.rule == "banned");
        CHECK(found.actual == so_far + *map.best[at]);
        CHECK(found.claimed == (left[at] ? std::optional(so_far + *left[at]) : std::nullopt));
    }
    CHECK(harmful > rounds / 10);
    CHECK(harmful < rounds * 9 / 10);
}

TEST_CASE("a banned edge is a finding exactly if some reachable state loses by it") {
    check_banned_edges<false>();
    check_banned_edges<true>();
}

// Ferries leave every few minutes, so an edge depends on when one arrives. With `rush`, coming early costs extra.
struct Traveller {
    using value_type = std::uint8_t;
    int port = 0;

    void successors(bool rush, auto&& emit) const {
        const int now = emit.so_far();
        emit(Traveller{(port + 1) % 6}, 4 - now % 3 + (rush && port == 3 && now < 9 ? 30 : 0));
        if (port < 2) emit(Traveller{port + 2}, 2);
    }
    [[nodiscard]] bool goal() const { return port == 5; }
};

TEST_CASE("edges that depend on the value so far") {
    CHECK(ramify::audit(ramify::problem(Traveller{}, false), {.work = 30'000}));  // and walks that overflow a byte

    const auto report = ramify::audit(ramify::problem(Traveller{}, true), {.work = 30'000});
    REQUIRE(report.findings.size() == 1);
    CHECK(report.findings[0].rule == "duplicates");
}

TEST_CASE("with no goal, a key must not lose states") {
    const auto words = [](std::size_t letters_in_key) {
        return ramify::problem(std::string("abcde"))
            .successors([](const std::string& word, auto&& emit) {
                emit(word.substr(1) + word[0]);
                emit(std::string{word[1], word[0]} + word.substr(2));
            })
            .key([=](const std::string& word) { return word.substr(0, letters_in_key); });
    };
    const auto whole = ramify::audit(words(4));
    CHECK(whole);
    CHECK(whole.checked.states == 120);
    CHECK(whole.checked.exhaustive);

    const auto report = ramify::audit(words(3));
    REQUIRE_FALSE(report);
    CHECK(report.complaints().find("here:   abcde -> ") != std::string::npos);
}

TEST_CASE("a cycle that gains is reported") {
    const auto report = ramify::audit(ramify::problem(0)
                                          .successors([](int n, auto&& emit) { emit((n + 1) % 3, 1); })
                                          .goal([](int n) { return n == 2; })
                                          .values<int>()
                                          .maximise(),
                                      {.work = 3000});
    REQUIRE_FALSE(report);
    CHECK(report.findings[0].rule == "cycle");
}

TEST_CASE("several starts, targets and values of two parts") {
    using Cost = ramify::lex<int, double>;
    const auto problem = [](int slope) {
        return ramify::problem(0)
            .values<Cost>()
            .successors([](int n, auto&& emit) {
                if (n < 30) emit(n + 1, Cost{1, 0.1});
                if (n < 29) emit(n + 2, Cost{2, 0.3});
            })
            .bound([=](int n) { return Cost{30 - n, 0.1 * slope * (30 - n)}; })
            .starts({3, 7})
            .targets({30});
    };
    CHECK(ramify::audit(problem(1)).checked.exhaustive);
    CHECK(ramify::audit(problem(1)));
    CHECK(ramify::audit(problem(2)).complaints().starts_with("bound allows (23, "));
}

}  // namespace
