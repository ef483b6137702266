// Lists the loop-free routes of an explicit graph, best first (Yen's method, split as Lawler does).
//
// The routes that are left fall into branches: those that follow a listed route up to a fork and then leave it. A
// branch waits under an optimistic value, and its best route is looked for only when its turn comes. That search is
// guided by the exact value of the rest from each vertex, so it runs straight unless the stem is in its way.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/open_list.hpp>
#include <ramify/detail/engines/paths/explicit_graph.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace ramify::detail {

template <class Context>
class ranking {
    using model = typename Context::model_type;
    using value = typename model::value;
    using order = typename model::order;

public:
    struct route {
        std::span<const edge_id> edges;  // until the next step
        value total;
    };

    ranking(memory_budget& memory, const explicit_graph<Context>& graph)
        : graph_(graph),
          marks_(memory),
          branches_(memory),
          steps_(memory),
          taken_in_(memory),
          waiting_(memory),
          open_(memory) {}

    // The explicit graph must be solved. Start again after it has grown, and after out_of_memory.
    void start() {
        marks_.clear();
        branches_.clear();
        steps_.clear();
        waiting_.clear();
        open_.clear();
        solving_ = false;
    }

    // Call until it gives true, before the first step. It measures the rest from each vertex: backwards, guided by the
    // values from the source, which makes up for negative edges.
    bool prepare() {
        if (const std::size_t count = graph_.vertices.size(); marks_.size() < count) {
            marks_.fill_to(std::min(count, marks_.size() + 64 * stint));
            if (marks_.size() == count) reach_back(sink_vertex, {});
            return false;
        }
        for (std::size_t i = 0; i < stint && branches_.empty(); ++i) {
            if (const std::optional<node_id> id = close_next()) {
                for (edge_id in = graph_.vertices[*id].newest_in; in != no_edge; in = graph_.edges[in].older_in) {
                    reach_back(graph_.edges[in].from, saturated_sum(marks_[*id].rest, graph_.edges[in].worth));
                }
            } else {
                branches_.push({no_node, 0});
                wait(0, marks_[source_vertex].rest);
            }
        }
        return !branches_.empty();
    }

    // No route that has not been listed is better than this. Empty if there is none.
    std::optional<value> next_value() {
        const auto* first = waiting_.top(never_stale);
        return first != nullptr ? std::optional(first->priority) : std::nullopt;
    }

    // Does a little work on the first branch, which may or may not give the next route. There must be a next_value().
    std::optional<route> step() {
        const auto first = *waiting_.top(never_stale);
        const bool known = branches_[first.item].length > 0;
        if (!known && !solve(first.item)) return std::nullopt;
        waiting_.pop();
        if (branches_[first.item].length == 0) return std::nullopt;
        if (!known && order::improves(first.priority, branches_[first.item].total)) {
            wait(first.item, branches_[first.item].total);
            return std::nullopt;
        }
        split(first.item);
        return route{{&steps_[branches_[first.item].first], branches_[first.item].length}, branches_[first.item].total};
    }

private:
    struct mark {
        value rest{};  // to the sink
        bool leads_on = false;
        bool closed = false;
        std::uint64_t search = 0;  // the one that `closed`, `g` and `via` belong to
        value g{};
        edge_id via = no_edge;
    };

    struct branch {
        node_id parent;
        std::size_t fork;       // how many edges it shares with the parent's route
        std::size_t first = 0;  // its best route, in `steps_`, once that is known
        std::size_t length = 0;
        value total{};
    };

    static constexpr auto never_stale = [](const auto& /*unused*/) { return false; };

    static constexpr std::size_t stint = 64;  // vertices between two looks at the clock

    void reach_back(node_id id, const value& rest) {
        if (marks_[id].leads_on && !order::improves(rest, marks_[id].rest)) return;
        marks_[id] = {rest, true};
        open_.make_room();
        open_.push({.g = rest, .priority = saturated_sum(graph_.vertices[id].g, rest), .item = id});
    }

    std::optional<node_id> close_next() {
        const auto* first = open_.top([&](const auto& each) { return marks_[each.item].closed; });
        if (first == nullptr) return std::nullopt;
        marks_[first->item].closed = true;
        return first->item;
    }

    void wait(node_id id, const value& priority) {
        waiting_.make_room();
        waiting_.push({.g = {}, .priority = priority, .item = id});
    }

    [[nodiscard]] edge_id edge_of(node_id id, std::size_t index) const { return steps_[branches_[id].first + index]; }

    // Marks the edges that listed routes have taken at the branch's fork, for taken().
    void mark_taken(branch at) {
        ++marking_;
        taken_in_.fill_to(graph_.edges.size());
        for (const std::size_t fork = at.fork; at.parent != no_node && at.fork == fork; at = branches_[at.parent]) {
            taken_in_[edge_of(at.parent, fork)] = marking_;
        }
    }

    [[nodiscard]] bool taken(edge_id edge) const { return taken_in_[edge] == marking_; }

    // Divides what is left of a branch, once its best route is listed.
    void split(node_id id) {
        value so_far{};
        ++search_;
        for (std::size_t fork = 0; fork < branches_[id].length; ++fork) {
            const auto& next = graph_.edges[edge_of(id, fork)];
            marks_[next.from].search = search_;  // on the stem
            if (fork >= branches_[id].fork) add_branch({id, fork}, next.from, so_far);
            so_far = checked_sum(so_far, next.worth);
        }
    }

    // An edge back into the stem gives no hope. Counting it would cost a search at every step of a two-way corridor.
    void add_branch(const branch& fresh, node_id from, const value& so_far) {
        typename model::best_value hope;
        mark_taken(fresh);
        for (edge_id id = graph_.vertices[from].first_out; id < graph_.vertices[from].end_out; ++id) {
            const auto& edge = graph_.edges[id];
            if (!marks_[edge.to].leads_on || marks_[edge.to].search == search_ || taken(id)) continue;
            hope.add(saturated_sum(saturated_sum(so_far, edge.worth), marks_[edge.to].rest));
        }
        if (!hope) return;
        require_ids(branches_.size());
        branches_.push(fresh);
        wait(static_cast<node_id>(branches_.size() - 1), *hope);
    }

    // Finds a branch's best route, if it has any, by A* from its fork. Call until it gives true.
    bool solve(node_id id) {
        if (!std::exchange(solving_, true)) leave_stem(branches_[id]);
        for (std::size_t i = 0; i < stint; ++i) {
            const node_id at = close_next().value_or(no_node);
            if (at == sink_vertex) keep_route(branches_[id]);
            if (at == sink_vertex || at == no_node) {
                solving_ = false;
                return true;
            }
            for (edge_id out = graph_.vertices[at].first_out; out < graph_.vertices[at].end_out; ++out) follow(out);
        }
        return false;
    }

    void leave_stem(const branch& own) {
        ++search_;
        open_.clear();
        mark_taken(own);
        node_id fork = source_vertex;
        visit(source_vertex, {}, no_edge).closed = true;
        for (std::size_t i = 0; i < own.fork; ++i) {
            const edge_id stem = edge_of(own.parent, i);
            const value g = checked_sum(marks_[fork].g, graph_.edges[stem].worth);
            visit(fork = graph_.edges[stem].to, g, stem).closed = true;
        }
        for (edge_id out = graph_.vertices[fork].first_out; out < graph_.vertices[fork].end_out; ++out) {
            if (!taken(out)) follow(out);
        }
    }

    mark& visit(node_id id, const value& g, edge_id via) {
        return marks_[id] = {marks_[id].rest, true, false, search_, g, via};
    }

    void follow(edge_id id) {
        const auto& edge = graph_.edges[id];
        const mark& to = marks_[edge.to];
        if (!to.leads_on) return;
        const value g = checked_sum(marks_[edge.from].g, edge.worth);
        if (to.search == search_ && (to.closed || !order::improves(g, to.g))) return;
        visit(edge.to, g, id);
        open_.make_room();
        open_.push({.g = g, .priority = saturated_sum(g, to.rest), .item = edge.to});
    }

    void keep_route(branch& solved) {
        solved.first = steps_.size();
        for (node_id at = sink_vertex; at != source_vertex; at = graph_.edges[marks_[at].via].from)
            steps_.push(marks_[at].via);
        std::reverse(steps_.begin() + solved.first, steps_.end());
        solved.length = steps_.size() - solved.first;
        solved.total = marks_[sink_vertex].g;
    }

    const explicit_graph<Context>& graph_;
    buffer<mark> marks_;
    buffer<branch> branches_;
    buffer<edge_id> steps_;
    buffer<std::uint64_t> taken_in_;          // for each edge, the last marking that it was in
    open_list<value, model::sense> waiting_;  // branches
    open_list<value, model::sense> open_;     // vertices
    std::uint64_t search_ = 0;
    std::uint64_t marking_ = 0;
    bool solving_ = false;  // the search for the first branch's route has begun
};

}  // namespace ramify::detail
