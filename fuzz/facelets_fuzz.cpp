#include <algorithm>

#include "cube/input.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return fuzz::with_bytes(data, size, [](std::string_view letters) {
        const cube::Held held = cube::read_facelets(letters);
        fuzz::require(std::ranges::is_permutation(held.stickers, cube::identity), "each sticker is there once");
        fuzz::require(cube::read_facelets(cube::facelets(held)).stickers == held.stickers, "a cube reads back");
    });
}
