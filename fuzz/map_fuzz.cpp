#include "grid/input.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        const grid::Map map = grid::read_map(text);
        fuzz::require(map.size() > 0 && map.size() == std::size_t{map.width()} * map.height(), "the map is whole");
    });
}
