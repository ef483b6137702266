// The drivers against brute force, on models that change one state in place.
#include <doctest/doctest.h>

#include <ramify/ramify.hpp>

#include "support/graph_hooks.hpp"

namespace {

using namespace graphs;

template <ramify::sense Sense>
auto in_place(const Graph& graph) {
    using With = Hooks<int, Move, Sense>;
    return begin_with(graph)
        .values<int>()
        .moves<Move>()
        .moves(With::moves)
        .apply(graphs::apply)
        .undo(undo)
        .goal(graphs::read<&Vertex::goal>)
        .bound(With::bound)
        .key(graphs::read<&Vertex::place>);
}

auto ruled(const Graph& graph) { return in_place<ramify::minimise>(graph).prunings(rules()); }

auto previewed(const Graph& graph) {
    return in_place<ramify::maximise>(graph)
        .maximise()
        .score(graphs::read<&Vertex::score>)
        .score_after(read_after<&Vertex::score>)
        .key_after(read_after<&Vertex::place>);
}

}  // namespace

TEST_CASE("apply and undo, with rules") {
    check_drivers(ruled, {.twins = Twins::mirrors}, ramify::branch_and_bound, ramify::ida_star, ramify::beam,
                  ramify::astar);
}

TEST_CASE("moves that are scored before they are applied") {
    check_drivers(previewed, {.twins = Twins::mirrors}, ramify::beam, ramify::anytime_beam);
}
