// The hooks from which the tests put together models of a random graph, and the way from such a model to the checks.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <ramify/search/search.hpp>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/properties.hpp"
#include "support/sharing.hpp"

namespace graphs {

struct At {
    std::size_t vertex;
};

enum class Move : std::size_t {};  // an edge

using Lex = ramify::lex<int, int>;

inline const Edge& edge_of(const Graph& graph, Move move) { return graph.edges[static_cast<std::size_t>(move)]; }

inline std::vector<At> states_of(const std::vector<std::size_t>& vertices) {
    std::vector<At> states;
    for (const std::size_t vertex : vertices) states.push_back({vertex});
    return states;
}

// Of mirror images, only one is named.
inline std::vector<At> targets_of(const Graph& graph) {
    std::vector<At> targets;
    for (std::size_t id = 0; id < graph.vertices.size(); ++id) {
        const Vertex& vertex = graph.vertices[id];
        if (vertex.goal && (graph.recipe.twins != Twins::mirrors || vertex.level == 0)) targets.push_back({id});
    }
    return targets;
}

inline auto begin_with(const Graph& graph) { return ramify::problem(At{0}, graph).starts(states_of(graph.starts)); }

// Floating values are tenths, so that sums are rounded.
template <class V, ramify::sense Sense>
V to_value(Cost cost) {
    if (Sense == ramify::maximise) cost = -cost;
    if constexpr (std::same_as<V, Lex>) {
        const Cost first = std::lround(static_cast<double>(cost) / lex_base);
        return {static_cast<int>(first), static_cast<int>(cost - first * lex_base)};
    } else {
        return static_cast<V>(cost) / V{std::floating_point<V> ? 10 : 1};
    }
}

template <ramify::sense Sense, class V>
std::optional<Cost> to_cost(const std::optional<V>& value) {
    if (!value) return std::nullopt;
    constexpr Cost sign = Sense == ramify::maximise ? -1 : 1;
    if constexpr (std::same_as<V, Lex>) {
        return sign * (value->first * lex_base + value->second);
    } else {
        return sign * std::lround(static_cast<double>(*value) * (std::floating_point<V> ? 10 : 1));
    }
}

// ---- Hooks that depend on the kind of value. `Declared` is void for edges that are all worth 1. ----

template <class Declared, class MoveType, ramify::sense Sense = ramify::minimise>
struct Hooks {
    using V = std::conditional_t<std::is_void_v<Declared>, int, Declared>;
    static constexpr auto value = to_value<V, Sense>;

    static bool wanted([[maybe_unused]] const Graph& graph, auto& emit, std::size_t id) {
        if constexpr (!std::is_void_v<Declared>) {
            if (id % 4 == 1) return emit.wants(Move{id}, value(graph.edges[id].cost));
        }
        return emit.wants(Move{id});
    }

    static void send(const Graph& graph, auto& emit, std::size_t id, At next) {
        const auto with_move = [&](auto... arguments) {
            if constexpr (std::is_void_v<MoveType>) {
                emit(arguments...);
            } else if (id % 2 == 0 || wanted(graph, emit, id)) {
                emit(arguments..., Move{id});
            }
        };
        if constexpr (std::is_void_v<Declared>) {
            with_move(next);
        } else {
            with_move(next, value(graph.edges[id].cost));
        }
    }

    static constexpr auto successors = [](const Graph& graph, At at, auto& emit) {
        for (const std::size_t id : graph.vertices[at.vertex].out) send(graph, emit, id, {graph.edges[id].to});
    };
    static constexpr auto predecessors = [](const Graph& graph, At at, auto& emit) {
        for (const std::size_t id : graph.vertices[at.vertex].in) send(graph, emit, id, {graph.edges[id].from});
    };
    static constexpr auto moves = [](const Graph& graph, At at, auto& emit) {
        for (const std::size_t id : graph.vertices[at.vertex].out) emit(Move{id}, value(graph.edges[id].cost));
    };
    static constexpr auto bound = [](const Graph& graph, At at) {
        const auto rest = graph.vertices[at.vertex].bound;
        if constexpr (std::floating_point<V>) {
            return rest ? value(*rest) : std::numeric_limits<V>::infinity();
        } else {
            return rest ? std::optional(value(*rest)) : std::nullopt;
        }
    };
    static constexpr auto bound_after = [](const Graph& graph, At /*at*/, Move move) {
        return bound(graph, {edge_of(graph, move).to});
    };
    static constexpr auto estimate = [](const Graph& graph, At at) {
        return value(graph.vertices[at.vertex].estimate);
    };
};

// ---- The other hooks ----

template <auto Field>
inline constexpr auto read = [](const Graph& graph, At at) { return graph.vertices[at.vertex].*Field; };

template <auto Field>
inline constexpr auto read_after =
    [](const Graph& graph, At /*at*/, Move move) { return graph.vertices[edge_of(graph, move).to].*Field; };

inline constexpr auto dominates = [](const Graph& graph, At a, At b) {
    return graph.vertices[a.vertex].level >= graph.vertices[b.vertex].level;
};
inline constexpr auto apply = [](const Graph& graph, At& at, Move move) {
    return std::exchange(at.vertex, edge_of(graph, move).to);
};
inline constexpr auto undo = [](At& at, std::size_t before) { at.vertex = before; };

// ---- Rules ----

template <Flags Edge::* Kind, bool Flags::* Claim>
inline constexpr auto flagged =
    [](const Graph& graph, At /*at*/, Move move) { return edge_of(graph, move).*Kind.*Claim; };

template <bool Flags::* Claim>
inline constexpr auto dropped = [](const Graph& graph, At at) { return graph.vertices[at.vertex].dropped.*Claim; };

inline constexpr auto leads_back = [](const Graph& graph, Move last, At /*at*/, Move move) {
    return edge_of(graph, move).to == edge_of(graph, last).from;
};

// Those that an in-place search can honour.
inline auto rules() {
    using ramify::exact, ramify::heuristic;
    return std::tuple{
        ramify::skip_move("skip", exact, flagged<&Edge::skipped, &Flags::exact>),
        ramify::skip_move("skip-guess", heuristic, flagged<&Edge::skipped, &Flags::heuristic>),
        ramify::skip_move("no-return", exact, leads_back),
        ramify::force_move("force", exact, flagged<&Edge::forced, &Flags::exact>),
        ramify::force_move("force-guess", heuristic, flagged<&Edge::forced, &Flags::heuristic>),
        ramify::drop_state("drop", exact, dropped<&Flags::exact>),
        ramify::drop_state("drop-guess", heuristic, dropped<&Flags::heuristic>),
    };
}

// ---- From a model to the checks ----

template <class M>
Line to_line(const ramify::line<At, M>& given) {
    Line line;
    for (const At at : given.path) line.path.push_back(at.vertex);
    if constexpr (std::same_as<M, Move>) {
        for (const Move move : given.moves) line.moves.push_back(static_cast<std::size_t>(move));
    }
    return line;
}

template <class Problem>
Outcome to_outcome(const ramify::result_for<Problem>& found) {
    return {to_line(found),
            found.status,
            found.stopped,
            to_cost<Problem::sense>(found.value),
            to_cost<Problem::sense>(found.bound),
            to_line(found.closest),
            found.stats};
}

template <class Problem>
Problem with_head_start(Problem problem, const Trial& trial) {
    constexpr auto value = to_value<typename Problem::value_type, Problem::sense>;
    ramify::result_for<Problem> known;
    known.path = states_of(trial.incumbent.path);
    if constexpr (std::same_as<typename Problem::move_type, Move>) {
        for (const std::size_t id : trial.incumbent.moves) known.moves.push_back(Move{id});
    }
    if (trial.incumbent) known.value = value(*trial.incumbent.value);
    return (trial.cutoff ? problem.cutoff(value(*trial.cutoff)) : problem).incumbent(known);
}

template <class Settings>
Settings settings_of([[maybe_unused]] const Trial& trial) {
    if constexpr (requires { &Settings::weight; }) {
        return {trial.weight};
    } else if constexpr (requires { &Settings::table; }) {
        return {trial.table};
    } else if constexpr (requires { &Settings::width; }) {
        return {trial.width, trial.quotas, trial.depth};
    } else {
        return {};
    }
}

template <class Driver, class Problem>
void check_driver(Driver driver, Problem (*model)(const Graph&), Features features) {
    const auto make = [=](const Trial& first) -> Search {
        constexpr auto settings = settings_of<typename Driver::settings>;
        auto made = ramify::search(driver, with_head_start(model(first.graph), first), settings(first));
        const auto search = std::make_shared<decltype(made)>(std::move(made));
        return {[=](const Trial& next) { search->reset(with_head_start(model(next.graph), next), settings(next)); },
                [=](const ramify::options& options, const Search::Callback& on_better) {
                    const auto pass_on = [&](const auto& found) { on_better(to_outcome<Problem>(found)); };
                    return to_outcome<Problem>(on_better ? search->run(options, pass_on) : search->run(options));
                }};
    };
    features.maximising = Problem::sense == ramify::maximise;
    features.lex = std::same_as<typename Problem::value_type, Lex>;
    check_properties({Driver::name, features, make});
}

template <class Problem, class... Drivers>
void check_drivers(Problem (*model)(const Graph&), const Features& features, Drivers... drivers) {
    (check_driver(support::adjustable(drivers), model, features), ...);
}

}  // namespace graphs
