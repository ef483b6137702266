#include "grid/picture.hpp"

#include <algorithm>
#include <concepts>
#include <string_view>

namespace grid {
namespace {

constexpr int picture_side = 1024;  // in pixels, unless the map has more cells than that

/// Colours the cells that pass the test, a run of them at a time.
void fill(std::ostream& out, const Map& map, std::string_view id, std::string_view colour,
          const std::predicate<Cell> auto& test) {
    out << "<path id='" << id << "' fill='" << colour << "' shape-rendering='crispEdges' d='";
    for (Cell cell; cell.y < map.height(); ++cell.y) {
        for (cell.x = 0; cell.x < map.width(); ++cell.x) {
            const int first = cell.x;
            while (cell.x < map.width() && test(cell)) ++cell.x;
            if (cell.x > first) out << 'M' << first << ' ' << cell.y << 'H' << cell.x << "v1H" << first << 'z';
        }
    }
    out << "'/>\n";
}

void mark(std::ostream& out, std::string_view id, std::string_view colour, Cell cell, double pen) {
    out << "<circle id='" << id << "' cx='" << cell.x << "' cy='" << cell.y << "' r='" << 2.5 * pen << "' fill='"
        << colour << "' stroke='#fff' stroke-width='" << pen / 2 << "'><title>" << id << "</title></circle>\n";
}

}  // namespace

void draw(std::ostream& out, const Map& map, const Trace& trace) {
    const int side = std::max(map.width(), map.height());
    const int zoom = std::clamp(picture_side / side, 1, 32);
    const double pen = std::max(3.0 / zoom, side / 400.0);
    out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << zoom * map.width() << "' height='"
        << zoom * map.height() << "' viewBox='0 0 " << map.width() << ' ' << map.height() << "'>\n"
        << "<rect width='" << map.width() << "' height='" << map.height() << "' fill='#f7f5f0'/>\n";
    fill(out, map, "walls", "#39404a", [&](Cell cell) { return map.terrain(cell) == Terrain::wall; });
    fill(out, map, "water", "#9cc7e8", [&](Cell cell) { return map.terrain(cell) == Terrain::water; });
    fill(out, map, "expanded", "#f6cf7d", [&](Cell cell) { return trace.expanded[map.index(cell)].load(); });

    out << "<g transform='translate(0.5 0.5)'>\n"  // to the middles of the cells
        << "<polyline id='route' fill='none' stroke='#1256c4' stroke-linejoin='round' stroke-width='" << pen
        << "' points='";
    for (const Cell cell : trace.route) out << cell.x << ',' << cell.y << ' ';
    out << "'/>\n";
    mark(out, "start", "#13894b", trace.query.start, pen);
    mark(out, "goal", "#d0312d", trace.query.goal, pen);
    out << "</g>\n</svg>\n";
}

}  // namespace grid
