// Reading a cube from a scramble or from its stickers. The readers throw `common::InputError`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/text.hpp"
#include "cube/permutation.hpp"

namespace cube {

/// A cube as the user holds it.
struct Held {
    Permutation stickers = identity;
    std::string letters = "URFDLB";  ///< what the user calls the colour of each of `faces`
};

/// Face turns such as R, U', F2, D3 or Li, and the rotations x, y and z, in either case, with or without spaces.
/// A comment starts with # or //.
Held read_scramble(std::string_view text);

struct Task {
    std::string name;
    Held cube;
};

/// One scramble a line, perhaps under a title, or a table with a column `scramble`.
std::vector<Task> read_scrambles(const common::Text& text);

/// 24 letters, as `facelets` writes them, in any six letters. Refuses a cube that no turns can make, with the reason.
Held read_facelets(std::string_view text);

/// The colour of every sticker: the faces in the order U R F D L B, each row by row as it lies in the net.
std::string facelets(const Held& cube);

}  // namespace cube
