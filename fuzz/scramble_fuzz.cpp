#include "cube/input.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_text(data, size, [](const common::Text& text) {
        for (const cube::Task& task : cube::read_scrambles(text)) {
            fuzz::require(cube::read_facelets(cube::facelets(task.cube)).stickers == task.cube.stickers,
                          "a scrambled cube reads back from its facelets");
        }
    });
}
