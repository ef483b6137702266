#pragma once

#include <string>

#include "common/text.hpp"
#include "tsptw/instance.hpp"

namespace tsptw {

/// Reads the number of places, the matrix of travel times and the windows. `#` begins a comment.
Instance read_instance(const common::Text& text);

/// A time in the file's own units, exactly, such as "444.5425".
std::string to_text(Time time, int decimals);

}  // namespace tsptw
