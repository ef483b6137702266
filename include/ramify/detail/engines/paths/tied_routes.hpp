// The part of an explicit graph that lies on best routes. Every route through it, from the source to the sink, is a
// best one. It can be as large as the explicit graph, so it is counted against the memory limit and built in small
// steps.
#pragma once

#include <ramify/detail/containers/buffer.hpp>
#include <ramify/detail/containers/general.hpp>
#include <ramify/detail/engines/paths/explicit_graph.hpp>
#include <ramify/detail/platform/compiler.hpp>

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

    explicit tied_routes(memory_budget& memory)
        : members_(memory), arcs_(memory), member_of_(memory), pending_(memory), calls_(memory) {}

    // For an explicit graph of so many vertices. Start again after out_of_memory.
    void start(std::size_t vertices) {
        members_.clear();
        arcs_.clear();
        pending_.clear();
        calls_.clear();
        member_of_.assign_zeros(vertices);
        admit(source_vertex);
        admit(sink_vertex);
        stage_ = stage::gathering;
        next_ = sink_vertex;
        overflow_ = cyclic_ = false;
    }

    // Takes one step, with the edges for which tied(id) holds. False if all is built, and only then can it be used.
    template <class Graph, class Tied>
    bool build(const Graph& graph, Tied tied) {
        switch (stage_) {
            case stage::gathering:
                gather(graph, tied);
                break;
            case stage::linking:
                link(graph, tied);
                break;
            case stage::counting:
                count_routes();
                break;
            case stage::grouping:
                find_components();
                break;
            case stage::built:
                return false;
        }
        return true;
    }

    // The members are numbered from the goals back, after the source and the sink.
    [[nodiscard]] std::size_t size() const { return members_.size(); }
    [[nodiscard]] node_id vertex_of(std::size_t index) const { return members_[index].vertex; }
    [[nodiscard]] bool cyclic() const { return cyclic_; }
    [[nodiscard]] std::optional<std::uint64_t> count() const {
        return cyclic_ || overflow_ ? std::nullopt : std::optional(members_[sink_vertex].routes);
    }

    // Moves on to the next loop-free route, or from a new position to the first. False if there is none.
    bool advance(position& at) const {
        at.on_route.resize(members_.size());
        for (std::size_t next = at.arcs.empty() ? 0 : retreat(at);;) {
            const node_id here = at.arcs.empty() ? source_vertex : arcs_[at.arcs.back()].to;
            if (here == sink_vertex) return true;
            if (next == members_[here].end_arc) {
                if (at.arcs.empty()) return false;
                next = retreat(at);
            } else if (const node_id to = arcs_[next].to; !on_cycle(arcs_[next]) || leads_on(to, at.on_route)) {
                at.on_route[to] = true;
                at.arcs.push_back(std::exchange(next, members_[to].first_arc));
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
    enum class stage { gathering, linking, counting, grouping, built };

    struct member {
        node_id vertex;
        edge_id first_arc = 0;
        edge_id end_arc = 0;
        edge_id awaited = 0;          // arcs into it that have not been counted
        std::uint64_t routes = 0;     // from the source
        node_id lowest = no_node;     // Tarjan's low link
        node_id component = no_node;  // only if cyclic: members with the same one can reach each other
    };
    struct arc {
        node_id from;
        edge_id edge;
        node_id to;
    };
    struct call {
        node_id member, place;
        edge_id next_arc;
    };

    // Takes the last arc back, and returns the one to try instead.
    std::size_t retreat(position& at) const {
        const std::size_t last = at.arcs.back();
        at.arcs.pop_back();
        at.on_route[arcs_[last].to] = false;
        return last + 1;
    }

    [[nodiscard]] bool on_cycle(const arc& way) const {
        return cyclic_ && members_[way.from].component == members_[way.to].component;
    }

    // Whether the sink can be reached round what is `closed`. Without asking, a walk could spend ages in a blind alley.
    // Any way out of the component will do, since none leads back to the route.
    [[nodiscard]] bool leads_on(node_id from, const std::vector<bool>& closed) const {
        hash_set<node_id> seen;
        for (std::vector<node_id> stack{from}; !stack.empty();) {
            const node_id here = stack.back();
            stack.pop_back();
            if (closed[here] || !seen.insert(here).second) continue;
            for (edge_id i = members_[here].first_arc; i < members_[here].end_arc; ++i) {
                if (!on_cycle(arcs_[i])) return true;
                stack.push_back(arcs_[i].to);
            }
        }
        return false;
    }

    void admit(node_id vertex) {
        if (member_of_[vertex] != 0) return;
        members_.push({vertex});
        member_of_[vertex] = static_cast<node_id>(members_.size());
    }

    // Walks back from the sink.
    void gather(const auto& graph, auto tied) {
        for (edge_id id = graph.vertices[vertex_of(next_)].newest_in; id != no_edge; id = graph.edges[id].older_in) {
            if (!tied(id)) continue;
            admit(graph.edges[id].from);
            ++members_[next_].awaited;
        }
        if (++next_ < members_.size()) return;
        stage_ = stage::linking;
        next_ = source_vertex;
    }

    void link(const auto& graph, auto tied) {
        const auto& from = graph.vertices[vertex_of(next_)];
        members_[next_].first_arc = static_cast<edge_id>(arcs_.size());
        for (edge_id id = from.first_out; id < from.end_out; ++id) {
            if (const node_id to = member_of_[graph.edges[id].to]; to != 0 && tied(id)) arcs_.push({next_, id, to - 1});
        }
        members_[next_].end_arc = static_cast<edge_id>(arcs_.size());
        if (++next_ < members_.size()) return;
        stage_ = stage::counting;
        members_[source_vertex].routes = 1;
        pending_.push(source_vertex);
    }

    // In topological order, which never gets to the sink if there is a cycle.
    void count_routes() {
        const member& here = members_[pending_.back()];
        pending_.pop();
        for (edge_id i = here.first_arc; i < here.end_arc; ++i) {
            member& to = members_[arcs_[i].to];
            overflow_ = add_overflows(to.routes, here.routes, to.routes) || overflow_;
            if (--to.awaited == 0) pending_.push(arcs_[i].to);
        }
        if (!pending_.empty()) return;
        cyclic_ = members_[sink_vertex].awaited > 0;
        stage_ = cyclic_ ? stage::grouping : stage::built;
        if (cyclic_) enter(source_vertex);
    }

    // Tarjan's strongly connected components, without recursion. A member is numbered by its place in `pending_`.
    void find_components() {
        const auto [here, place, next] = calls_.back();
        if (next == members_[here].end_arc) {
            calls_.pop();
            if (members_[here].lowest != place) return;
            for (; pending_.size() > place; pending_.pop()) members_[pending_.back()].component = here;
            if (calls_.empty()) stage_ = stage::built;
        } else if (const member& to = members_[arcs_[next].to]; to.lowest == no_node) {
            enter(arcs_[next].to);
        } else {
            if (to.component == no_node) members_[here].lowest = std::min(members_[here].lowest, to.lowest);
            ++calls_.back().next_arc;
        }
    }

    void enter(node_id index) {
        members_[index].lowest = static_cast<node_id>(pending_.size());
        calls_.push({index, members_[index].lowest, members_[index].first_arc});
        pending_.push(index);
    }

    buffer<member> members_;
    buffer<arc> arcs_;           // in the order of `from`, and then as they were emitted
    buffer<node_id> member_of_;  // for each vertex, 1 + its member, or 0
    buffer<node_id> pending_;
    buffer<call> calls_;
    stage stage_ = stage::gathering;
    node_id next_ = 0;  // the member to gather or link
    bool overflow_ = false;
    bool cyclic_ = false;
};

}  // namespace ramify::detail
