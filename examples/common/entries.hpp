// Files that list many problems.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/text.hpp"

namespace common {

/// One problem of a list, as text.
struct Entry {
    std::string name;  ///< from a column `id` or `name`, or else its position in the list, from 1
    Line line;         ///< whose text is the problem alone
};

/// The problems of a file, of which there is at least one. If a line is a header that names `column`, the lines below
/// it are a table, separated as that line is by tabs, commas or semicolons, and the lines above it are a title.
/// Otherwise each line is a problem, but for any at the top that pass `is_title`. Lines that start with # are comments.
std::vector<Entry> entries(const Text& text, std::string_view column, bool (*is_title)(std::string_view) = nullptr);

}  // namespace common
