// Drawing a cube unfolded.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "cube/input.hpp"

namespace cube {

/// A letter on its colour, for a terminal. The initials of the usual colours get those; other letters go by face.
inline std::string painted(char letter, const std::string& letters) {
    constexpr std::string_view initials = "WBRYGO";  // of the colours of `faces`
    constexpr std::array backgrounds{231, 33, 196, 226, 40, 208};
    const std::string_view order = std::ranges::is_permutation(letters, initials) ? initials : letters;
    return "\033[38;5;16;48;5;" + std::to_string(backgrounds.at(order.find(letter))) + "m " + letter + " \033[0m";
}

/// Six lines: the up face, then left, front, right and back side by side, then down.
inline std::string net(const Held& cube, bool in_colour) {
    const std::string letters = facelets(cube);
    const auto sticker = [&](char face, std::size_t index) {
        if (face == ' ') return std::string(3, ' ');
        const char letter = letters[4 * faces.find(face) + index];
        return in_colour ? painted(letter, cube.letters) : std::string{' ', letter, ' '};
    };

    std::string drawing;
    for (const std::string_view band : {" u", "lfrb", " d"}) {
        for (std::size_t row = 0; row < 2; ++row) {
            for (const char face : band) drawing += ' ' + sticker(face, 2 * row) + sticker(face, 2 * row + 1);
            drawing.erase(drawing.find_last_not_of(' ') + 1);
            drawing += '\n';
        }
    }
    return drawing;
}

}  // namespace cube
