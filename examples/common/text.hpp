// Reading a text file in UTF-8.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "common/words.hpp"

namespace common {

constexpr std::size_t max_lines = 1'000'000;  ///< of a file, leaving out the blank ones

/// A line of input that knows where it came from.
struct Line {
    std::string file;
    int number = 0;  ///< from 1; 0 for text that is not from a file
    std::string text;
    std::size_t end_tabs = 0;  ///< that were trimmed off `text`, and in a table are empty cells

    [[noreturn]] void refuse(const std::string& cause) const { throw InputError(file, number, cause); }

    /// Returns `parser(text)`, and adds this line's place to an `InputError` that it throws.
    auto parse(const std::invocable<std::string_view> auto& parser) const {
        try {
            return parser(std::string_view(text));
        } catch (const InputError& error) {
            refuse(error.what());
        }
    }

    /// `parse_number` for a word of this line.
    template <Number T>
    T to_number(std::string_view word, std::string_view what, T least, T most) const {
        return parse([&](std::string_view) { return parse_number(word, what, least, most); });
    }
};

/// The lines of a file that are neither blank nor the fence of a block of Markdown. There is at least one. They are in
/// UTF-8, made `plain`, and have no space at the end.
struct Text {
    std::string file;
    std::vector<Line> lines;

    [[noreturn]] void refuse(const std::string& cause) const { throw InputError(file, 0, cause); }

    /// A hash of the contents, which does not depend on the name of the file.
    std::uint64_t digest() const;
};

/// Reads the file at `path`, or standard input for "-". Refuses one that is missing, a folder, not UTF-8, empty,
/// larger than `max_mebibytes` or longer than `max_lines`.
Text read_text(const std::string& path, std::size_t max_mebibytes = 16);

/// The same for bytes in memory. They may have a byte-order mark, and any kind of line ending.
Text decode_text(const std::string& file, std::string_view bytes);

}  // namespace common
