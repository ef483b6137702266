// explore against brute force: its layers, values and paths, also when it is stopped and resumed.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "support/drivers.hpp"
#include "support/graph_hooks.hpp"
#include "support/sanitized.hpp"

namespace {

using namespace graphs;
using ramify::keep;
using ramify::stopped;

// The best cost of each vertex, or of one that stands in for it, within the radius.
Distances expected_costs(const Graph& graph, double radius) {
    const Distances reached = from_starts(graph);
    Distances best(reached.size());
    for (std::size_t a = 0; a < best.size(); ++a) {
        for (std::size_t b = a - graph.vertices[a].level; b < best.size(); ++b) {
            if (graph.vertices[b].place != graph.vertices[a].place) break;
            if (graph.recipe.twins == Twins::fuel && b < a) continue;
            if (reached[b] && static_cast<double>(*reached[b]) <= radius && (!best[a] || reached[b] < best[a])) {
                best[a] = reached[b];
            }
        }
    }
    return best;
}

// The vertices that a table lists: one of each pair of mirror images, and none that is dominated.
std::vector<Cost> listed_costs(const Graph& graph, const Distances& best) {
    std::vector<Cost> costs;
    for (std::size_t id = 0; id < best.size(); ++id) {
        const bool outdone = id + 1 < best.size() && graph.vertices[id + 1].level > 0 && best[id + 1] == best[id];
        if (best[id] && !outdone) costs.push_back(*best[id]);
    }
    std::ranges::sort(costs);
    return costs;
}

std::vector<std::size_t> layers_of(const std::vector<Cost>& sorted) {
    std::vector<std::size_t> layers(static_cast<std::size_t>(sorted.back()) + 1);
    for (const Cost cost : sorted) ++layers[static_cast<std::size_t>(cost)];
    return layers;
}

template <class Problem>
void check_table(const Graph& graph, const ramify::exploration_for<Problem>& found, keep kept, double radius) {
    const Distances best = expected_costs(graph, radius);
    const std::vector<Cost> listed = listed_costs(graph, best);
    CHECK(found.table.size() == listed.size());
    if (graph.recipe.unit) CHECK(found.layers == layers_of(listed));
    if (kept == keep::counts) return;

    std::vector<Cost> costs;
    for (const auto entry : found.table) {
        costs.push_back(*to_cost<Problem::sense>(std::optional(entry.value)));
        CHECK(best[entry.state.vertex] == costs.back());
    }
    std::ranges::sort(costs);
    CHECK(costs == listed);
    for (std::size_t id = 0; id < best.size(); ++id) {
        CHECK(to_cost<Problem::sense>(found.table.value({id})) == best[id]);
        if (kept != keep::paths || (id > 30 && id % 16 != 0)) continue;
        const Line line = to_line(found.table.path({id}));
        REQUIRE(line.path.empty() == !best[id]);
        if (!best[id]) continue;
        check_line(graph, line, best[id]);
        CHECK(graph.vertices[line.path.back()].place == graph.vertices[id].place);
    }
}

// A third of the runs go in small steps, and a third in slowly growing memory. Some have threads.
const auto& run_out(auto& search, unsigned seed) {
    ramify::options limits{.threads = seed % 7 < 5 ? 1 : seed % 7 - 3};
    if (seed % 3 == 1) limits.node_limit = 1 + seed % 5;
    if (seed % 3 == 2) limits.memory_limit = 0;
    while (search.run(limits).stopped != stopped::finished) {
        if (seed % 3 == 2) limits.memory_limit += 200 + limits.memory_limit / 8;
    }
    return search.run();
}

template <class Problem>
void check_explore(Problem (*model)(const Graph&), Recipe recipe) {
    support::share_eagerly(true);
    for (unsigned seed = 0; seed < support::cases(1000); ++seed) {
        INFO("seed ", seed);
        Random random(seed);
        recipe.shape = random.one_in(10) ? Shape::wide : Shape::small;
        recipe.negative = Problem::sense == ramify::maximise;
        const Graph graph = random_graph(recipe, random);
        ramify::explore_settings settings{.keep = static_cast<keep>(random.below(3)), .reserve = random.below(2) * 500};
        if (!recipe.negative && !recipe.lex && random.one_in(3)) settings.radius = random.between(0, 12);

        auto search = ramify::search(support::adjustable(ramify::explore), model(graph), settings);
        check_table<Problem>(graph, run_out(search, seed), settings.keep, settings.radius);
        const Graph next = random_graph(recipe, random);
        search.reset(model(next));
        check_table<Problem>(next, search.run(), settings.keep, settings.radius);
    }
}

auto hashed(const Graph& graph) {
    return begin_with(graph).successors(Hooks<void, void>::successors).key(graphs::read<&Vertex::place>);
}

auto ranked(const Graph& graph) { return hashed(graph).rank(graphs::read<&Vertex::place>).ranks(graph.places); }

auto valued(const Graph& graph) {
    return ranked(graph).values<int>().moves<Move>().successors(Hooks<int, Move>::successors);
}

auto fuelled(const Graph& graph) {
    using With = Hooks<int, void, ramify::maximise>;
    return hashed(graph).values<int>().maximise().successors(With::successors).dominates(dominates);
}

// Its rules would lose states, and each of its two resources says half of what its level is.
auto stocked(const Graph& graph) {
    const auto stocks = [](const Graph& g, At at) {
        const std::size_t level = g.vertices[at.vertex].level;
        return std::pair{level > 0, level > 1};
    };
    return hashed(graph)
        .values<Lex>()
        .moves<Move>()
        .successors(Hooks<Lex, Move>::successors)
        .resource(stocks)
        .prunings(rules());
}

// A square of cells, entered at a corner.
struct Cell {
    int x = 0;
    int y = 0;
    static constexpr int side = 300;

    void successors(auto&& emit) const {
        if (x + 1 < side) emit(Cell{x + 1, y});
        if (y + 1 < side) emit(Cell{x, y + 1});
        if (y > 0) emit(Cell{x, y - 1});
    }
    [[nodiscard]] int rank() const { return x * side + y; }
    static int ranks() { return side * side; }
};

}  // namespace

TEST_CASE("unit edges, hashed") { check_explore(hashed, {.twins = Twins::mirrors, .unit = true}); }
TEST_CASE("unit edges, ranked") { check_explore(ranked, {.twins = Twins::mirrors, .unit = true}); }
TEST_CASE("valued edges") { check_explore(valued, {.twins = Twins::mirrors}); }
TEST_CASE("maximising, with dominance") { check_explore(fuelled, {.twins = Twins::fuel}); }

TEST_CASE("two objectives, two resources and rules") { check_explore(stocked, {.twins = Twins::fuel, .lex = true}); }

TEST_CASE("depths go beyond what a byte holds") {
    for (const keep kept : {keep::counts, keep::values, keep::paths}) {
        const auto found = ramify::explore(Cell{}, {.keep = kept});
        CHECK(found.layers.size() == 2 * Cell::side - 1);
        CHECK(found.layers[Cell::side - 1] == std::size_t{Cell::side});
        if (kept == keep::counts) continue;
        int wrong = 0;
        for (const auto entry : found.table) {
            wrong += entry.value != entry.state.x + entry.state.y || found.table.value(entry.state) != entry.value;
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("a table says what it was not told to keep, and a rank out of range is an error") {
    CHECK_ERROR(ramify::explore(Cell{}, {.keep = keep::counts}).table.contains({}), "only counts");
    CHECK_ERROR(ramify::explore(Cell{}, {.keep = keep::values}).table.path({}), "paths");
    CHECK_ERROR(ramify::explore(Cell{-1, 0}), "rank()");
}
