// A picture of a small search, for Graphviz.
#pragma once

#include <ramify/detail/model/checks.hpp>
#include <ramify/inspect/detail/specimen.hpp>
#include <ramify/inspect/detail/text.hpp>
#include <ramify/inspect/detail/trial.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ramify {

namespace detail {

// Graphviz reads entities even in a plain label, hence the ampersand.
inline std::string dot_string(std::string_view text) {
    return joined({"\"", escaped(text, "\"\\&\n", {"\\\"", "\\\\", "&amp;", "\\n"}), "\""});
}

struct drawn_node {
    std::uint32_t parent = absent;
    std::string state{}, move{}, value{};
    std::string_view cut_by{};
    bool expanded = false, goal = false, on_solution = false;
};

inline std::string dot_text(const std::vector<drawn_node>& nodes, std::string_view caption) {
    std::string out =
        joined({"digraph search {\n  graph [rankdir=LR, nodesep=0.15, fontname=Helvetica, label=", dot_string(caption),
                "];\n  node [shape=box, style=rounded, fontname=Helvetica, ",
                "fontsize=11];\n  edge [fontname=Helvetica, fontsize=10];\n"});
    constexpr std::string_view solution = R"(, color="#2e7d32", penwidth=2.5)";
    constexpr std::string_view cut = R"(, style=dashed, color="#c62828", fontcolor="#c62828")";
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const drawn_node& node = nodes[i];
        const std::string id = std::to_string(i);
        const bool is_cut = !node.cut_by.empty();
        const std::string_view style = node.on_solution ? solution : is_cut ? cut : "";
        const std::string label =
            joined({node.state, "\n", is_cut ? "cut by " : "", is_cut ? node.cut_by : node.value});
        out += joined({"  ", id, " [label=", dot_string(label), style, node.goal ? ", peripheries=2" : "",
                       node.on_solution ? R"(, style="rounded,filled", fillcolor="#e3f3e3")" : "",
                       style.empty() && !node.expanded && !node.goal ? R"(, style="rounded,dotted")" : "", "];\n"});
        if (node.parent == absent) continue;
        out +=
            joined({"  ", std::to_string(node.parent), " -> ", id, " [label=", dot_string(node.move), style, "];\n"});
    }
    return out + "}\n";
}

template <class Problem, class Label>
std::string drawing(Problem problem, const Label& label, options chosen) {
    using value = typename Problem::value_type;
    if (chosen.node_limit == options{}.node_limit) chosen.node_limit = 100;
    specimen<Problem> model(std::move(problem));
    lab<value> shared(model, chosen, 0);
    const std::vector<route> starts = shared.starts();
    const trial<value> search(shared, shared.ends_of(starts),
                              {.rules = shared.chosen, .allowance = absent, .drawn = true});

    std::vector<drawn_node> nodes;
    for (const auto& node : search.nodes) {
        const route way = search.route_to(static_cast<std::uint32_t>(nodes.size()), starts);
        const auto played = model.play(way, way.steps.empty() ? 0 : way.steps.size() - 1);
        const bool is_cut = node.cut_by != absent;
        nodes.push_back({.parent = node.parent,
                         .state = value_text(label(played.path.back())),
                         .move = played.moves.empty() ? "" : value_text(played.moves.back()),
                         .value = "so far " + value_text(node.g),
                         .cut_by = is_cut ? model.facts.prunings[node.cut_by].name : "",
                         .expanded = node.expanded,
                         .goal = !is_cut && model.goal(node.state)});
    }
    for (std::uint32_t at = search.best; at != absent; at = nodes[at].parent) nodes[at].on_solution = true;
    const std::string found = search.best == absent ? "no solution" : "best " + value_text(search.nodes[search.best].g);
    return dot_text(nodes, found + (search.complete ? "" : " when the search was stopped"));
}

}  // namespace detail

// Searches best first, by value so far plus bound(), and returns the tree as DOT: the solution in green, and in red
// each cut with the pruning that made it. `label(state)` names a state. The node limit is 100 unless given.
template <std::move_constructible Problem, std::invocable<const typename detail::problem_t<Problem>::state_type&> Label>
[[nodiscard]] std::string draw(Problem problem, const Label& label, const options& chosen = {}) {
    if constexpr (detail::refusal_of<detail::inspector, detail::problem_t<Problem>, true>().empty()) {
        return detail::drawing(ramify::problem(std::move(problem)), label, chosen);
    } else {
        return {};
    }
}

// The same, with states named by their to_string, their <<, or their fields.
template <std::move_constructible Problem>
[[nodiscard]] std::string draw(Problem problem, const options& chosen = {}) {
    return draw(std::move(problem), [](const auto& state) { return detail::value_text(state); }, chosen);
}

}  // namespace ramify
