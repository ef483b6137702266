// Comma-separated values, as spreadsheets write them. libcsv does the parsing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/text.hpp"

namespace common {

using Cells = std::vector<std::string>;

/// Takes one row off the front of `lines`, which is more than one line if a quoted cell has line breaks. The cells have
/// no spaces around them. The first `skip` characters are passed over. Refuses a quote that is misplaced or never
/// closed.
Cells take_row(std::span<const Line>& lines, char delimiter, std::size_t skip = 0);

}  // namespace common
