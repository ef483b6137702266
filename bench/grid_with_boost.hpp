// Boost.Graph's A*, tuned: a compressed graph, flat property maps, integer lengths, ties to the deeper cell, and only
// the cells that a query touched reset for the next.
#pragma once

#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "grid/model.hpp"

namespace bench {

class BoostAStar {
public:
    explicit BoostAStar(const grid::Map& map)
        : map_(map),
          graph_(graph_of(map)),
          parents_(map.size()),
          lengths_(map.size(), unreached),
          priorities_(map.size()),
          colours_(map.size(), boost::white_color) {
        for (grid::Cell cell; cell.y < map.height(); ++cell.y) {
            for (cell.x = 0; cell.x < map.width(); ++cell.x) cells_.push_back(cell);
        }
    }

    std::optional<grid::Length> shortest(const grid::Query& query) {
        for (const Vertex vertex : touched_) {
            lengths_[vertex] = unreached;
            colours_[vertex] = boost::white_color;
        }
        touched_.clear();

        const auto start = static_cast<Vertex>(map_.index(query.start));
        const auto goal = static_cast<Vertex>(map_.index(query.goal));
        const grid::Trip trip{&map_, query.goal};
        // Priorities only order the queue. Making the bound a hair larger breaks ties, and changes no length.
        const auto bound = [&](Vertex vertex) {
            const grid::Length octile = grid::Walker{cells_[vertex]}.bound(trip);
            return octile + (octile >> 26);
        };
        lengths_[start] = 0;
        priorities_[start] = bound(start);
        try {
            boost::astar_search_no_init(graph_, start, bound, Visitor{{}, goal, &touched_}, parents_.data(),
                                        priorities_.data(), lengths_.data(), get(boost::edge_bundle, graph_),
                                        colours_.data(), get(boost::vertex_index, graph_), std::less<>(), std::plus<>(),
                                        unreached, grid::Length{0});
        } catch (const Arrived&) {
            return lengths_[goal];
        }
        return std::nullopt;
    }

private:
    using Vertex = std::uint32_t;
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, std::int32_t,
                                                     boost::no_property, Vertex, Vertex>;
    static constexpr grid::Length unreached = std::numeric_limits<grid::Length>::max() / 2;

    struct Arrived {};

    struct Visitor : boost::default_astar_visitor {
        Vertex goal;
        std::vector<Vertex>* touched;

        void discover_vertex(Vertex vertex, const Graph& /*graph*/) const { touched->push_back(vertex); }
        void examine_vertex(Vertex vertex, const Graph& /*graph*/) const {
            if (vertex == goal) throw Arrived{};
        }
    };

    static Graph graph_of(const grid::Map& map) {
        std::vector<std::pair<Vertex, Vertex>> edges;
        std::vector<std::int32_t> lengths;
        for (grid::Cell cell; cell.y < map.height(); ++cell.y) {
            for (cell.x = 0; cell.x < map.width(); ++cell.x) {
                grid::Walker{cell}.successors({&map, {}}, [&](grid::Walker next, grid::Length length, auto /*step*/) {
                    edges.emplace_back(map.index(cell), map.index(next.cell));
                    lengths.push_back(static_cast<std::int32_t>(length));
                });
            }
        }
        return {boost::edges_are_sorted, edges.begin(), edges.end(), lengths.begin(), static_cast<Vertex>(map.size())};
    }

    const grid::Map& map_;
    Graph graph_;
    std::vector<grid::Cell> cells_;
    std::vector<Vertex> parents_;
    std::vector<grid::Length> lengths_;
    std::vector<grid::Length> priorities_;
    std::vector<boost::default_color_type> colours_;
    std::vector<Vertex> touched_;
};

}  // namespace bench
