#include <vector>

#include "grid/input.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const grid::Map map(5, 3, std::vector(15, grid::Terrain::land));
    return fuzz::with_text(data, size, [](const common::Text& text) {
        for (const grid::Query& query : grid::read_queries(text, map)) {
            for (const grid::Cell cell : {query.start, query.goal}) {
                fuzz::require(map.terrain(cell) == grid::Terrain::land, "a query is within the map");
            }
        }
    });
}
