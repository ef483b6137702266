// The drivers against brute force, on random graphs whose value is to be maximised.
#include <doctest/doctest.h>

#include <cstdint>
#include <ramify/ramify.hpp>

#include "support/graph_hooks.hpp"

namespace {

using namespace graphs;

auto unbounded(const Graph& graph) {
    using With = Hooks<std::int64_t, void, ramify::maximise>;
    return begin_with(graph)
        .values<std::int64_t>()
        .maximise()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>);
}

auto staged(const Graph& graph) {
    using With = Hooks<Lex, Move, ramify::maximise>;
    return begin_with(graph)
        .values<Lex>()
        .maximise()
        .moves<Move>()
        .successors(With::successors)
        .targets(targets_of(graph))
        .bound(With::bound)
        .key(graphs::read<&Vertex::place>)
        .dominates(dominates)
        .score(graphs::read<&Vertex::score>)
        .stage(graphs::read<&Vertex::stage>)
        .niche(graphs::read<&Vertex::niche>);
}

auto stocked(const Graph& graph) {
    using With = Hooks<double, void, ramify::maximise>;
    return begin_with(graph)
        .values<double>()
        .maximise()
        .successors(With::successors)
        .goal(graphs::read<&Vertex::goal>)
        .key(graphs::read<&Vertex::place>)
        .resource(graphs::read<&Vertex::level>);
}

}  // namespace

TEST_CASE("maximising without a bound") {
    check_drivers(unbounded, {}, ramify::bfs, ramify::astar, ramify::branch_and_bound, ramify::anytime_beam);
}

TEST_CASE("two objectives, with dominance, scores, stages and niches") {
    check_drivers(staged, {.twins = Twins::fuel}, ramify::astar, ramify::ida_star, ramify::beam, ramify::anytime_beam);
}

TEST_CASE("floating values and a resource") {
    check_drivers(stocked, {.twins = Twins::fuel}, ramify::bfs, ramify::astar, ramify::anytime_beam);
}
