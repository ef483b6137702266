// The drivers against brute force, on random graphs whose cost is to be minimised.
#include <doctest/doctest.h>

#include <ramify/ramify.hpp>

#include "support/graph_hooks.hpp"

namespace {

using namespace graphs;

auto bare(const Graph& graph) {
    using With = Hooks<void, void>;
    return begin_with(graph).successors(With::successors).predecessors(With::predecessors).targets(targets_of(graph));
}

auto mirrored(const Graph& graph) {
    using With = Hooks<void, Move>;
    return begin_with(graph)
        .moves<Move>()
        .successors(With::successors)
        .predecessors(With::predecessors)
        .targets(targets_of(graph))
        .bound(With::bound)
        .key(graphs::read<&Vertex::place>)
        .rank(graphs::read<&Vertex::place>)
        .ranks(graph.places)
        .prunings(rules());
}

auto floating(const Graph& graph) {
    using With = Hooks<double, void>;
    return begin_with(graph)
        .values<double>()
        .successors(With::successors)
        .predecessors(With::predecessors)
        .targets(targets_of(graph))
        .key(graphs::read<&Vertex::place>)
        .bound(With::bound)
        .estimate(With::estimate);
}

auto fuelled(const Graph& graph) {
    using With = Hooks<int, Move>;
    const auto cap = [](const Graph& g, At& at) { at.vertex = g.vertices[at.vertex].capped; };
    const auto spill = [](const Graph& g, At previous, Move /*last*/, At& at) {
        const bool spills = previous.vertex % 3 == 0 && g.vertices[at.vertex].level > 0;
        at.vertex -= spills;
        return spills;
    };
    return begin_with(graph)
        .values<int>()
        .moves<Move>()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>)
        .bound(With::bound)
        .key(graphs::read<&Vertex::place>)
        .dominates(dominates)
        .prunings(std::tuple_cat(rules(), std::tuple{ramify::rewrite("cap", ramify::exact, cap),
                                                     ramify::rewrite("spill", ramify::heuristic, spill)}));
}

// For some graphs there are too many ranks for an array.
std::size_t ranks_of(const Graph& graph) { return graph.edges.size() % 3 == 0 ? std::size_t{1} << 40 : graph.places; }

auto ranked(const Graph& graph) {
    return begin_with(graph)
        .successors(Hooks<void, void>::successors)
        .goal(graphs::read<&Vertex::goal>)
        .key(graphs::read<&Vertex::place>)
        .rank(graphs::read<&Vertex::place>)
        .ranks(ranks_of(graph));
}

auto foreseen(const Graph& graph) {
    using With = Hooks<std::int64_t, Move>;
    return begin_with(graph)
        .values<std::int64_t>()
        .moves<Move>()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>)
        .bound(With::bound)
        .bound_after(With::bound_after)
        .key(graphs::read<&Vertex::place>)
        .rank(graphs::read<&Vertex::place>)
        .ranks(ranks_of(graph))
        .prunings(rules());
}

auto stocked(const Graph& graph) {
    using With = Hooks<int, void>;
    return begin_with(graph)
        .values<int>()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>)
        .bound(With::bound)
        .key(graphs::read<&Vertex::place>)
        .resource(graphs::read<&Vertex::level>);
}

}  // namespace

TEST_CASE("unit edges and nothing else") {
    check_drivers(bare, {.unit = true}, ramify::bfs, ramify::dijkstra, ramify::bidirectional, ramify::ida_star,
                  ramify::beam);
}

TEST_CASE("unit edges with a bound, a canonical key, ranks and rules") {
    check_drivers(mirrored, {.twins = Twins::mirrors, .unit = true}, ramify::bfs, ramify::astar, ramify::bidirectional);
}

TEST_CASE("unit edges with ranks and no bound") {
    check_drivers(ranked, {.twins = Twins::mirrors, .unit = true}, ramify::bfs, ramify::dijkstra);
}

TEST_CASE("values with ranks, rules and bound_after") {
    check_drivers(foreseen, {.twins = Twins::mirrors}, ramify::bfs, ramify::dijkstra, ramify::astar,
                  ramify::branch_and_bound, ramify::ida_star, ramify::beam);
}

TEST_CASE("a resource and a bound") { check_drivers(stocked, {.twins = Twins::fuel}, ramify::bfs); }

TEST_CASE("floating values with a bound, an estimate and a canonical key") {
    check_drivers(floating, {.twins = Twins::mirrors}, ramify::astar, ramify::bidirectional, ramify::ida_star,
                  ramify::anytime_beam);
}

TEST_CASE("negative edges, dominance and every kind of rule") {
    check_drivers(fuelled, {.twins = Twins::fuel}, ramify::bfs, ramify::dijkstra, ramify::astar,
                  ramify::branch_and_bound, ramify::anytime_beam);
}
