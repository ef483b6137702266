#include "support/random_graph.hpp"

#include <algorithm>
#include <utility>

namespace graphs {

namespace {

class Builder {
public:
    Builder(const Recipe& recipe, Random& random) : recipe_(recipe), random_(random) { graph_.recipe = recipe; }

    Graph build() {
        add_vertices();
        add_edges();
        choose_ends();
        solve();
        add_guidance();
        add_rules();
        return std::move(graph_);
    }

private:
    // Often zero, and now and then huge.
    Cost amount(int most) {
        const Cost first = random_.one_in(4) ? 0 : random_.between(0, most);
        if (recipe_.lex) return first / 3 * lex_base + random_.between(0, 3);
        return !recipe_.unit && random_.one_in(60) ? first * 1000 : first;
    }

    [[nodiscard]] std::size_t vertex_at(std::size_t place, std::size_t level) const { return place * levels_ + level; }

    void add_vertices() {
        const bool small = recipe_.shape == Shape::small;
        graph_.places = small ? 1 + random_.below(9) : 70 + random_.below(130);
        levels_ = recipe_.twins == Twins::none ? 1 : recipe_.twins == Twins::mirrors ? 2 : 3;
        for (std::size_t place = 0; place < graph_.places; ++place) {
            potentials_.push_back(recipe_.negative ? amount(9) : 0);
            for (std::size_t level = 0; level < levels_; ++level) graph_.vertices.push_back({place, level});
        }
    }

    void add_edges() {
        const std::size_t places = graph_.places;
        std::size_t count = places + random_.below(2 * places);
        if (recipe_.shape == Shape::long_chain) {
            for (std::size_t place = 1; place < places; ++place) connect(place - 1, place, 0);
            count = 4;
        }
        for (; count > 0; --count) {
            const std::size_t from = random_.below(places);
            const std::size_t to = random_.below(places);
            const int fuel = random_.between(-1, 1);
            if (!recipe_.acyclic) {
                connect(from, to, fuel);
            } else if (from != to) {
                connect(std::min(from, to), std::max(from, to), fuel);
            }
        }
    }

    // Potentials cancel round a cycle, so they make negative edges but no negative cycle.
    void connect(std::size_t from, std::size_t to, int fuel) {
        const Cost cost = recipe_.unit ? 1 : amount(9) + potentials_[to] - potentials_[from];
        for (std::size_t level = 0; level < levels_; ++level) {
            int after = static_cast<int>(level) + fuel;
            if (recipe_.twins != Twins::fuel) after &= 1;
            if (after < 0) continue;
            const Edge edge{vertex_at(from, level),
                            vertex_at(to, std::min(static_cast<std::size_t>(after), levels_ - 1)), cost};
            graph_.vertices[edge.from].out.push_back(graph_.edges.size());
            graph_.vertices[edge.to].in.push_back(graph_.edges.size());
            graph_.edges.push_back(edge);
        }
    }

    void choose_ends() {
        const std::size_t places = graph_.places;
        graph_.starts.push_back(random_.below(levels_));
        while (random_.one_in(4)) graph_.starts.push_back(random_.below(graph_.vertices.size()));
        if (!random_.one_in(12)) add_goal(places - 1);
        while (random_.one_in(3)) add_goal(random_.below(places));
    }

    void add_goal(std::size_t place) {
        const std::size_t least = recipe_.twins == Twins::fuel ? random_.below(2) : 0;
        for (std::size_t level = least; level < levels_; ++level) graph_.vertices[vertex_at(place, level)].goal = true;
    }

    // Bellman-Ford on (cost, moves).
    void solve() {
        Distances& rest = graph_.to_goal;
        auto& moves = graph_.moves_to_goal;
        for (const Vertex& vertex : graph_.vertices)
            rest.push_back(vertex.goal ? std::optional<Cost>(0) : std::nullopt);
        moves.resize(rest.size());
        best_edge_.resize(rest.size());
        for (bool changed = true; std::exchange(changed, false);) {
            for (std::size_t id = graph_.edges.size(); id-- > 0;) {
                const Edge& edge = graph_.edges[id];
                if (!rest[edge.to]) continue;
                const std::pair through{edge.cost + *rest[edge.to], moves[edge.to] + 1};
                if (rest[edge.from] && through >= std::pair{*rest[edge.from], moves[edge.from]}) continue;
                rest[edge.from] = through.first;
                moves[edge.from] = through.second;
                best_edge_[edge.from] = id;
                changed = true;
            }
        }
    }

    void add_guidance() {
        const bool perfect = random_.one_in(6);
        const std::size_t places_a_stage = 1 + random_.below(3);
        for (std::size_t id = 0; id < graph_.vertices.size(); ++id) {
            Vertex& vertex = graph_.vertices[id];
            if (const auto rest = graph_.to_goal[id]) {
                vertex.bound = *rest - (perfect ? 0 : amount(12));
                if (!recipe_.negative) vertex.bound = std::max<Cost>(*vertex.bound, 0);
            } else if (!random_.one_in(3)) {
                vertex.bound = amount(12);
            }
            vertex.estimate = vertex.goal ? 0 : amount(20);
            vertex.score = random_.between(0, 4);
            vertex.stage = recipe_.acyclic ? static_cast<int>(vertex.place / places_a_stage) : 0;
            vertex.niche = random_.between(0, 2);
            vertex.capped = id;
            if (vertex.level > 0 && graph_.to_goal[id - 1] == graph_.to_goal[id] &&
                graph_.moves_to_goal[id - 1] == graph_.moves_to_goal[id]) {
                vertex.capped = id - 1;
            }
        }
    }

    // The exact rules spare each vertex's best edge, and where it leads.
    void add_rules() {
        for (Vertex& vertex : graph_.vertices) vertex.dropped = {random_.one_in(2), random_.one_in(8)};
        for (std::size_t id = 0; id < graph_.edges.size(); ++id) {
            Edge& edge = graph_.edges[id];
            const bool best = best_edge_[edge.from] == id;
            edge.skipped = {!best && random_.one_in(4), random_.one_in(6)};
            edge.forced = {best && random_.one_in(4), random_.one_in(8)};
            if (!best) continue;
            graph_.vertices[edge.to].dropped.exact = false;
            graph_.vertices[graph_.vertices[edge.to].capped].dropped.exact = false;
        }
    }

    Recipe recipe_;
    Random& random_;
    Graph graph_;
    std::size_t levels_ = 1;
    std::vector<Cost> potentials_;
    std::vector<std::optional<std::size_t>> best_edge_;
};

}  // namespace

Graph random_graph(const Recipe& recipe, Random& random) { return Builder(recipe, random).build(); }

Distances from_starts(const Graph& graph) {
    Distances reached(graph.vertices.size());
    for (const std::size_t start : graph.starts) reached[start] = 0;
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Edge& edge : graph.edges) {
            if (!reached[edge.from]) continue;
            const Cost through = *reached[edge.from] + edge.cost;
            if (reached[edge.to] && *reached[edge.to] <= through) continue;
            reached[edge.to] = through;
            changed = true;
        }
    }
    return reached;
}

std::optional<Cost> optimum(const Graph& graph) {
    std::optional<Cost> best;
    for (const std::size_t start : graph.starts) {
        const auto rest = graph.to_goal[start];
        if (rest && (!best || *rest < *best)) best = rest;
    }
    return best;
}

}  // namespace graphs
