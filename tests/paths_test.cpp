// all_paths and k_best against a list of every loop-free path, on random graphs.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <ramify/search/all_paths.hpp>
#include <ramify/search/k_best.hpp>
#include <set>
#include <tuple>
#include <vector>

#include "support/graph_hooks.hpp"
#include "support/sanitized.hpp"

namespace {

using namespace graphs;
using ramify::status;
using ramify::stopped;
using Vertices = std::vector<std::size_t>;
using Paths = std::multiset<std::tuple<Cost, Vertices, Vertices>>;  // with their cost first and their edges last

// Mirror images count as one state.
std::size_t identity(const Graph& graph, std::size_t vertex) {
    return graph.recipe.twins == Twins::mirrors ? graph.vertices[vertex].place : vertex;
}

struct Reference {
    const Graph& graph;
    std::optional<Cost> cutoff;
    Paths paths{};
    std::set<std::size_t> on_best_walks{};
    bool cyclic = false;

    void build() {
        std::set<std::size_t> begun;
        for (const std::size_t start : graph.starts) {
            if (begun.insert(identity(graph, start)).second) extend({{start}}, 0);
        }
    }

    void extend(const Line& line, Cost cost) {
        const Vertex& last = graph.vertices[line.path.back()];
        if (last.goal && (!cutoff || cost < *cutoff)) paths.insert({cost, line.path, line.moves});
        const auto rest = graph.to_goal[line.path.back()];
        const bool best = rest && cost + *rest == optimum(graph) && (!cutoff || cost + *rest < *cutoff);
        const std::size_t here = identity(graph, line.path.back());
        if (best) on_best_walks.insert(here);
        for (const std::size_t id : last.out) {
            const Edge& edge = graph.edges[id];
            if (std::ranges::any_of(line.path,
                                    [&](auto v) { return identity(graph, v) == identity(graph, edge.to); })) {
                cyclic = cyclic || (best && graph.to_goal[edge.to] == *rest - edge.cost);
                continue;
            }
            Line longer = line;
            longer.path.push_back(edge.to);
            longer.moves.push_back(id);
            extend(longer, cost + edge.cost);
        }
    }

    [[nodiscard]] std::optional<Cost> best() const {
        return paths.empty() ? std::nullopt : std::optional(std::get<0>(*paths.begin()));
    }
    [[nodiscard]] Paths best_paths() const {
        return paths.empty() ? paths : Paths(paths.begin(), paths.lower_bound({*best() + 1, {}, {}}));
    }
};

template <class Problem>
void check_ties(const Reference& expected, const auto& found) {
    const auto value = to_cost<Problem::sense>(found.value);
    Paths lines;
    for (const auto& each : found.lines) {
        const Line line = to_line(each);
        lines.insert({value.value(), line.path, line.moves});
    }
    CHECK(std::ranges::includes(expected.paths, lines));
    if (found.bound && expected.best()) CHECK(to_cost<Problem::sense>(found.bound) <= expected.best());
    if (found.status == status::optimal || found.status == status::infeasible) CHECK(value == expected.best());
    if (found.stopped != stopped::finished && !found.count) {
        CHECK(lines.size() == (found ? 1 : 0));
        return;
    }
    CHECK(found.status == (expected.best() ? status::optimal : status::infeasible));
    CHECK(lines == expected.best_paths());
    CHECK(found.cyclic == expected.cyclic);
    CHECK(found.count == (expected.cyclic ? std::nullopt : std::optional(lines.size())));
    std::set<std::size_t> states;
    for (const At at : found.states) CHECK(states.insert(identity(expected.graph, at.vertex)).second);
    CHECK(states == expected.on_best_walks);
}

template <class Problem>
void check_ranks(const Reference& expected, std::size_t k, const auto& found) {
    REQUIRE(found.lines.size() <= std::min(k, expected.paths.size()));
    Paths lines;
    auto rightful = expected.paths.begin();
    for (const auto& each : found.lines) {
        const Cost cost = *to_cost<Problem::sense>(std::optional(each.value));
        if (!lines.empty()) CHECK(std::get<0>(*lines.rbegin()) <= cost);
        if (lines.size() < found.proved) CHECK(cost == std::get<0>(*rightful++));
        lines.insert({cost, to_line(each).path, to_line(each).moves});
    }
    CHECK(std::ranges::includes(expected.paths, lines));
    if (found.stopped != stopped::finished) {
        CHECK(found.status == (found ? status::feasible : status::unknown));
        return;
    }
    CHECK(found.status == (expected.best() ? status::optimal : status::infeasible));
    CHECK(found.proved == std::min(k, expected.paths.size()));
}

// A third of the runs go node by node, and a third in slowly growing memory.
void run_out(auto search, unsigned seed, auto check) {
    ramify::options limits;
    if (seed % 3 == 1) limits.node_limit = 1;
    if (seed % 3 == 2) limits.memory_limit = 0;
    if (seed % 7 == 0) limits.without = {"bound"};
    for (bool finished = false; !finished;) {
        const auto& found = search.run(limits);
        check(found);
        finished = found.stopped == stopped::finished;
        if (seed % 3 == 2) limits.memory_limit += 200 + limits.memory_limit / 8;
    }
}

template <class Problem>
void check_paths(Problem (*model)(const Graph&), Recipe recipe) {
    const bool may_be_negative = recipe.negative;
    for (unsigned seed = 0; seed < support::cases(1500); ++seed) {
        INFO("seed ", seed);
        Random random(seed);
        recipe.negative = may_be_negative && random.one_in(2);
        Trial trial{random_graph(recipe, random)};
        if (random.one_in(5)) trial.cutoff = optimum(trial.graph).value_or(0) + random.between(0, 9);
        Reference expected{trial.graph, trial.cutoff};
        expected.build();

        const Problem problem = with_head_start(model(trial.graph), trial);
        const std::size_t k = 1 + random.below(random.one_in(4) ? 200 : 6);
        run_out(ramify::search(ramify::all_paths, problem), seed,
                [&](const auto& found) { check_ties<Problem>(expected, found); });
        run_out(ramify::search(ramify::k_best, problem, k), seed,
                [&](const auto& found) { check_ranks<Problem>(expected, k, found); });
    }
}

template <class V, ramify::sense Sense = ramify::minimise>
auto base(const Graph& graph) {
    return begin_with(graph)
        .moves<Move>()
        .successors(Hooks<V, Move, Sense>::successors)
        .goal(graphs::read<&Vertex::goal>)
        .key(graphs::read<&Vertex::place>);
}

auto unit(const Graph& graph) { return base<void>(graph).prunings(rules()); }
auto floating(const Graph& graph) { return base<double>(graph).values<double>().bound(Hooks<double, Move>::bound); }
auto fuelled(const Graph& graph) {
    return base<int>(graph).values<int>().bound(Hooks<int, Move>::bound).dominates(dominates);
}
auto stocked(const Graph& graph) { return base<int>(graph).values<int>().resource(graphs::read<&Vertex::level>); }
auto maximised(const Graph& graph) { return base<Lex, ramify::maximise>(graph).values<Lex>().maximise(); }

}  // namespace

TEST_CASE("unit edges, mirror images, and rules that would lose ties") {
    check_paths(unit, {.twins = Twins::mirrors, .unit = true});
}
TEST_CASE("floating values, whose ties are rounded apart") { check_paths(floating, {.twins = Twins::mirrors}); }
TEST_CASE("negative edges, and dominance that would lose ties") {
    check_paths(fuelled, {.twins = Twins::fuel, .negative = true});
}
TEST_CASE("a resource, which would lose ties too") { check_paths(stocked, {.twins = Twins::fuel}); }
TEST_CASE("maximising two objectives without a bound") { check_paths(maximised, {.lex = true, .negative = true}); }
