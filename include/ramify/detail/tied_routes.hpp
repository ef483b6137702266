// The part of a survey that lies on best routes. Every route through it, from the source to the sink, is a best one.
#pragma once

#include <ramify/detail/containers.hpp>
#include <ramify/detail/survey.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ramify::detail {

class tied_routes {
public:
    // Where an enumeration stands.
    struct position {
        std::vector<std::size_t> arcs;
        std::vector<bool> on_route;
    };

    tied_routes() = default;

    // Walks back from the sink along the edges for which tied(id) holds.
    template <class Survey, class Tied>
    tied_routes(const Survey& graph, Tied tied) : members_{source, sink} {
        hash_map<node_id, node_id> local{{source, source}, {sink, sink}};
        for (node_id to = sink; to < members_.size(); ++to) {
            for (edge_id id = graph.vertices[members_[to]].newest_in; id != no_edge; id = graph.edges[id].older_in) {
                if (!tied(id)) continue;
                const auto [from, fresh] = local.emplace(graph.edges[id].from, static_cast<node_id>(members_.size()));
                if (fresh) members_.push_back(from->first);
                arcs_.push_back({from->second, id, to});
            }
        }
        std::ranges::sort(arcs_, {}, [](const arc& each) { return std::pair{each.from, each.edge}; });
        first_arc_.resize(members_.size() + 1);
        for (const arc& each : arcs_) ++first_arc_[each.from + 1];
        for (std::size_t i = 1; i < first_arc_.size(); ++i) first_arc_[i] += first_arc_[i - 1];
        count_routes();
        if (cyclic_) find_components();
    }

    // As the survey numbers them, the source and the sink first.
    [[nodiscard]] const std::vector<node_id>& members() const { return members_; }
    [[nodiscard]] bool cyclic() const { return cyclic_; }
    [[nodiscard]] std::optional<std::uint64_t> count() const { return count_; }

    // Moves on to the next loop-free route, or from a new position to the first. False if there is none.
    bool advance(position& at) const {
        if (arcs_.empty()) return false;
        at.on_route.resize(members_.size());
        for (std::size_t next = at.arcs.empty() ? 0 : retreat(at);;) {
            const node_id here = at.arcs.empty() ? source : arcs_[at.arcs.back()].to;
            if (here == sink) return true;
            if (next == first_arc_[here + 1]) {
                if (at.arcs.empty()) return false;
                next = retreat(at);
            } else if (const node_id to = arcs_[next].to; !on_cycle(arcs_[next]) || leads_on(to, at.on_route)) {
                at.on_route[to] = true;
                at.arcs.push_back(std::exchange(next, first_arc_[to]));
            } else {
                ++next;
            }
        }
    }

    [[nodiscard]] std::vector<edge_id> route(const position& at) const {
        std::vector<edge_id> edges;
        for (const std::size_t each : at.arcs) edges.push_back(arcs_[each].edge);
        return edges;
    }

private:
    struct arc {
        node_id from;
        edge_id edge;
        node_id to;
    };

    // Takes the last arc back, and returns the one to try instead.
    std::size_t retreat(position& at) const {
        const std::size_t last = at.arcs.back();
        at.arcs.pop_back();
        at.on_route[arcs_[last].to] = false;
        return last + 1;
    }

    [[nodiscard]] bool on_cycle(const arc& way) const { return cyclic_ && component_[way.from] == component_[way.to]; }

    // Whether the sink can be reached round what is `closed`. Without asking, a walk could spend ages in a blind alley.
    // Any way out of the component will do, since none leads back to the route.
    [[nodiscard]] bool leads_on(node_id from, const std::vector<bool>& closed) const {
        hash_set<node_id> seen;
        for (std::vector<node_id> stack{from}; !stack.empty();) {
            const node_id here = stack.back();
            stack.pop_back();
            if (closed[here] || !seen.insert(here).second) continue;
            for (std::size_t i = first_arc_[here]; i < first_arc_[here + 1]; ++i) {
                if (!on_cycle(arcs_[i])) return true;
                stack.push_back(arcs_[i].to);
            }
        }
        return false;
    }

    // Tarjan's strongly connected components, without recursion. A member is numbered by its place in `pending`.
    void find_components() {
        struct call {
            node_id member, place;
            std::size_t next_arc;
        };
        std::vector<call> calls;
        std::vector<node_id> pending;
        std::vector<node_id> lowest(members_.size(), no_node);
        const auto enter = [&](node_id member) {
            lowest[member] = static_cast<node_id>(pending.size());
            calls.push_back({member, lowest[member], first_arc_[member]});
            pending.push_back(member);
        };
        component_.assign(members_.size(), no_node);
        for (enter(source); !calls.empty();) {
            const auto [here, place, next] = calls.back();
            if (next == first_arc_[here + 1]) {
                calls.pop_back();
                if (lowest[here] != place) continue;
                for (; pending.size() > place; pending.pop_back()) component_[pending.back()] = here;
            } else if (const node_id to = arcs_[next].to; lowest[to] == no_node) {
                enter(to);
            } else {
                if (component_[to] == no_node) lowest[here] = std::min(lowest[here], lowest[to]);
                ++calls.back().next_arc;
            }
        }
    }

    // In topological order, which never gets to the sink if there is a cycle.
    void count_routes() {
        std::vector<std::size_t> awaited(members_.size());
        for (const arc& each : arcs_) ++awaited[each.to];
        std::vector<std::uint64_t> routes(members_.size());
        routes[source] = 1;
        bool overflow = false;
        for (std::vector<node_id> ready{source}; !ready.empty();) {
            const node_id here = ready.back();
            ready.pop_back();
            for (std::size_t i = first_arc_[here]; i < first_arc_[here + 1]; ++i) {
                const node_id to = arcs_[i].to;
                overflow = __builtin_add_overflow(routes[to], routes[here], &routes[to]) || overflow;
                if (--awaited[to] == 0) ready.push_back(to);
            }
        }
        cyclic_ = awaited[sink] > 0;
        count_ = cyclic_ || overflow ? std::nullopt : std::optional(routes[sink]);
    }

    std::vector<node_id> members_;
    std::vector<arc> arcs_;  // in the order of `from`, and then as they were emitted
    std::vector<std::size_t> first_arc_;
    std::vector<node_id> component_;  // only if cyclic: members with the same one can reach each other
    std::optional<std::uint64_t> count_ = 0;
    bool cyclic_ = false;
};

}  // namespace ramify::detail
