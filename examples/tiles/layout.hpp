// Finding the boards in a file, which has no standard form.
#pragma once

#include <string>
#include <vector>

#include "common/text.hpp"
#include "tiles/input.hpp"

namespace tiles {

/// A line of a file, or all the lines of one board.
struct Part {
    enum class Kind {
        heading,  ///< words, such as a title or "Goal:"
        numbers,  ///< one or two, such as the size of the board below
        board,    ///< its tiles alone, not yet checked
    };

    Kind kind;
    common::Line line;  ///< the first, without comments
    Words words = {};
    std::string name = {};  ///< what stood before a board's tiles
};

/// The parts in order. Refuses a file in which each board can be read both with a number before it and without.
std::vector<Part> parts_of(const common::Text& text);

}  // namespace tiles
