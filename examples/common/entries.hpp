// Tables that have a problem in each row.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/text.hpp"

namespace common {

/// One row of a table.
struct Entry {
    std::string name;  ///< from a column `id` or `name`, or else its position in the table, from 1
    Line line;         ///< whose text is the problem's cell alone, which may be empty
    std::map<std::string, std::string> others;  ///< the other cells that are filled, by their column in lower case
};

/// The rows below a header that names `column`, with cells separated as the header's are: by tabs, semicolons or
/// commas. There are none if the text is not a table, since it has no such header before a line that passes
/// `is_problem`. Skips comments and empty rows. Refuses a row with more cells than the header, a comment that
/// could be a row, and a header with no rows.
std::vector<Entry> entries(const Text& text, std::string_view column, bool (*is_problem)(std::string_view) = nullptr);

}  // namespace common
