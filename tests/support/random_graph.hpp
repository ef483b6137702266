// Small random graphs with everything that a model may claim about them, and their answers by brute force.
// Costs are whole numbers to be minimised here; graph_hooks.hpp turns them into a model's values and sense.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

namespace graphs {

using Cost = long;
using Distances = std::vector<std::optional<Cost>>;

// A cost with two objectives is first * lex_base + second.
inline constexpr Cost lex_base = 100'000;

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}
    int between(int low, int high) { return low + static_cast<int>(engine_() % static_cast<unsigned>(high - low + 1)); }
    std::size_t below(std::size_t count) { return engine_() % count; }
    bool one_in(int count) { return between(1, count) == 1; }

private:
    std::mt19937 engine_;
};

// Whether the exact and the heuristic rule of some kind apply.
struct Flags {
    bool exact = false;
    bool heuristic = false;
};

struct Edge {
    std::size_t from;
    std::size_t to;
    Cost cost;
    Flags skipped{};
    Flags forced{};
};

struct Vertex {
    std::size_t place = 0;  // the key
    std::size_t level = 0;  // among the vertices of one place
    bool goal = false;
    std::vector<std::size_t> out{};  // edges
    std::vector<std::size_t> in{};
    std::optional<Cost> bound{};  // admissible, seldom consistent
    Cost estimate = 0;
    int score = 0;
    int stage = 0;
    int niche = 0;
    Flags dropped{};
    std::size_t capped = 0;  // a vertex of this place, and of no higher level, that finishes just as well
};

// How the vertices of one place are related.
enum class Twins {
    none,
    mirrors,  // they are alike, though their edges lead to different mirror images
    fuel,     // a higher level dominates a lower one
};

enum class Shape { small, long_chain, wide };

struct Recipe {
    Shape shape = Shape::small;
    Twins twins = Twins::none;
    bool unit = false;
    bool lex = false;
    bool negative = false;  // edges, but never cycles
    bool acyclic = false;
};

struct Graph {
    Recipe recipe;
    std::size_t places = 0;
    std::vector<Vertex> vertices;
    std::vector<Edge> edges;
    std::vector<std::size_t> starts;
    Distances to_goal;
    std::vector<std::size_t> moves_to_goal;  // the fewest on a best path
};

Graph random_graph(const Recipe& recipe, Random& random);

Distances from_starts(const Graph& graph);

// The cost of the best solution.
std::optional<Cost> optimum(const Graph& graph);

}  // namespace graphs
