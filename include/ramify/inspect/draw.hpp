// A picture of a small search, for Graphviz.
#pragma once

#include <ramify/inspect/detail/erased_model_impl.hpp>
#include <ramify/inspect/detail/reference_search.hpp>
#include <ramify/inspect/detail/text.hpp>
#include <ramify/options.hpp>
#include <ramify/problem.hpp>

#include <string>

namespace ramify {

namespace detail {

// A quoted DOT string. The ampersand is escaped because Graphviz reads HTML entities even in a plain label.
inline std::string dot_string(std::string_view text) {
    return joined({"\"", escaped(text, "\"\\&\n", {"\\\"", "\\\\", "&amp;", "\\n"}), "\""});
}

// A node of the search tree as text, so that dot_text() need not be a template.
struct drawn_node {
    std::uint32_t parent = absent;
    std::string state{}, move{}, value{};
    std::string_view pruned_by{};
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
        const bool pruned = !node.pruned_by.empty();
        const std::string_view style = node.on_solution ? solution : pruned ? cut : "";
        const std::string label =
            joined({node.state, "\n", pruned ? "cut by " : "", pruned ? node.pruned_by : node.value});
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
    erased_model_impl<Problem> model(std::move(problem));
    audit_limits limits(chosen);
    audit_context<value> context(model, limits, 0);
    const ordinal_paths starts = context.starts();
    const reference_search<value> search(context, starts,
                                         {.prunings = context.enabled, .max_work = absent, .for_drawing = true});

    std::vector<drawn_node> nodes;
    for (const auto& node : search.nodes) {
        const ordinal_path path = search.path_to(static_cast<std::uint32_t>(nodes.size()), starts);
        const auto last_step = model.replay(path, path.steps.empty() ? 0 : path.steps.size() - 1);
        const bool pruned = node.pruned_by != absent;
        nodes.push_back({.parent = node.parent,
                         .state = value_text(label(last_step.path.back())),
                         .move = last_step.moves.empty() ? "" : value_text(last_step.moves.back()),
                         .value = "so far " + value_text(node.g),
                         .pruned_by = pruned ? model.info.prunings[node.pruned_by].name : "",
                         .expanded = node.expanded,
                         .goal = !pruned && model.goal(node.state)});
    }
    for (std::uint32_t at = search.incumbent; at != absent; at = nodes[at].parent) nodes[at].on_solution = true;
    const std::string found =
        search.incumbent == absent ? "no solution" : "best " + value_text(search.nodes[search.incumbent].g);
    return dot_text(nodes, found + (search.complete ? "" : " when the search was stopped"));
}

}  // namespace detail

// Searches best first, by value so far plus bound(), and returns the tree as DOT: the solution in green, and in red
// each cut with the pruning that made it. `label(state)` names a state. The node limit is 100 unless given.
template <std::move_constructible Problem, std::invocable<const typename detail::problem_t<Problem>::state_type&> Label>
[[nodiscard]] std::string draw(Problem problem, const Label& label, const options& chosen = {}) {
    if constexpr (detail::refusal_of<detail::inspect_requirements, detail::problem_t<Problem>, true>().empty()) {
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
