#include "tiles/layout.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

namespace tiles {
namespace {

using Kind = Part::Kind;

/// Words, and too few numbers to be a mistyped board.
bool is_heading(const Words& words) {
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c >= 0x80; };
    const auto is_text = [&](const std::string& word) {
        return !is_blank(word) && std::ranges::any_of(word, is_letter);
    };
    return std::ranges::any_of(words, is_text) && count_numbers(words) < 6;
}

/// Whether the words are the numbers from 0 up, in any order.
bool is_permutation(const Words& words) {
    std::vector<std::size_t> numbers;
    for (const std::string& word : words) {
        numbers.push_back(is_blank(word) ? 0 : common::to_number<std::size_t>(word).value_or(words.size()));
    }
    std::ranges::sort(numbers);
    return !numbers.empty() && numbers.back() == words.size() - 1 &&
           std::ranges::adjacent_find(numbers) == numbers.end();
}

Part read_line(const common::Line& line) {
    Part part{Kind::board, line, words_of(line.text)};
    if (is_heading(part.words)) return {Kind::heading, line};
    if (part.words.size() == 3 && part.words[1] == "x" && part.words[0] == part.words[2]) {
        part.words.erase(part.words.begin() + 1);  // as in "4 x 4"
    }
    if (part.words.size() <= 2) {
        part.kind = Kind::numbers;
    } else if (const auto colon = line.text.find(':'); colon != std::string::npos) {
        part.name = common::trim(line.text.substr(0, colon));
        part.words = words_of(line.text.substr(colon + 1));
    }
    return part;
}

Words joined(std::span<const Part> lines) {
    Words words;
    for (const Part& line : lines) words.insert(words.end(), line.words.begin(), line.words.end());
    return words;
}

/// How many lines the first board takes up, or 1 if the first line is no board.
std::size_t lines_of_first(std::span<const Part> lines) {
    lines = lines.first(std::min<std::size_t>(lines.size(), 26));  // enough to see where a column of 5x5 ends
    const auto lines_while = [&](std::size_t width) {
        const auto differs = [&](const Part& line) { return line.words.size() != width; };
        return static_cast<std::size_t>(std::ranges::find_if(lines.subspan(1), differs) - lines.begin());
    };
    const std::size_t width = lines.front().words.size();

    // A line for each tile.
    if (const std::size_t count = lines_while(1); width == 1 && (count == 9 || count == 16 || count == 25))
        return count;
    if (width < 3) return 1;

    // A line for each row, of which the first may start with the board's number.
    for (const std::size_t side : {width, width - 1}) {
        if (3 <= side && side <= 7 && lines_while(side) >= side) return side;
    }

    // A long line that was wrapped.
    std::size_t count = 1;
    for (std::size_t total = width; total < cells && count < lines.size();) total += lines[count++].words.size();
    const Words words = joined(lines.first(count));
    return words.size() == cells && is_permutation(words) ? count : 1;
}

/// The tiles of a board on one line, from the word at `first`. A few columns may follow them, such as the optimal
/// length, unless they look like the remaining tiles of a larger board.
Words tiles_from(const Part& board, std::size_t first) {
    Words words(board.words.begin() + static_cast<std::ptrdiff_t>(std::min(first, board.words.size())),
                board.words.end());
    const std::size_t side = side_within(words.size());
    const std::size_t columns = words.size() - side * side;
    const bool few = side >= 3 && columns <= (side == 3 ? 4 : 6);
    if (few && (columns < 2 || !is_permutation(words))) words.resize(side * side);
    return words;
}

bool has_board_from(const Part& board, std::size_t first) {
    const Words words = tiles_from(board, first);
    return (words.size() == 9 || words.size() == cells) && is_permutation(words);
}

/// Whether a line is "4 4" or "3 3" and then a board of that size. It might also pass for board number 4 or 3.
bool starts_with_size(const Part* board) {
    if (!has_board_from(*board, 2)) return false;
    const std::string side = common::to_text(side_within(tiles_from(*board, 2).size()));
    return board->words[0] == side && board->words[1] == side;
}

/// Whether boards on one line start with their number. One line may read both ways, so the whole file decides.
bool are_numbered(const std::vector<Part*>& boards) {
    if (!boards.empty() && std::ranges::all_of(boards, starts_with_size)) {
        boards.front()->line.refuse("the size of a board needs a line of its own; after a board's number, put a colon");
    }
    const auto readable_from = [&](std::size_t first) {
        return std::ranges::count_if(boards, [&](const Part* board) { return has_board_from(*board, first); });
    };
    const auto plain = readable_from(0);
    const auto numbered = readable_from(1);
    if (!boards.empty() && plain == std::ssize(boards) && numbered == plain) {
        boards.front()->line.refuse(common::quote(boards.front()->words.front()) +
                                    " could be the board's number or its first tile: put a colon after a number, "
                                    "or # before what follows the tiles");
    }
    return numbered > plain;
}

std::string name_from(std::string_view word) { return std::string(word.substr(0, word.find_last_not_of('.') + 1)); }

}  // namespace

std::vector<Part> parts_of(const common::Text& text) {
    std::vector<Part> lines;
    for (common::Line line : text.lines) {
        line.text = common::without_comments(line.text);
        const bool is_border = line.text.find_first_not_of(" \t-+=|:") == std::string::npos;
        if (!is_border && !words_of(line.text).empty()) lines.push_back(read_line(line));
    }

    std::vector<Part> parts;
    parts.reserve(lines.size());  // so that the pointers stay good
    std::vector<Part*> unnamed;   // the boards on one line that may start with a number
    for (std::span rest(lines); !rest.empty();) {
        const std::size_t count = lines_of_first(rest);
        Part& part = parts.emplace_back(rest.front());
        if (count > 1) {
            part.kind = Kind::board;
            part.words = joined(rest.first(count));
            if (part.words.size() == count * count + 1) {
                part.name = name_from(part.words.front());
                part.words.erase(part.words.begin());
            }
        } else if (part.kind == Kind::board && part.name.empty()) {
            unnamed.push_back(&part);
        } else if (part.kind == Kind::board) {
            part.words = tiles_from(part, 0);
        }
        rest = rest.subspan(count);
    }

    const bool numbered = are_numbered(unnamed);
    for (Part* board : unnamed) {
        if (numbered && !board->words.empty()) board->name = name_from(board->words.front());
        board->words = tiles_from(*board, numbered ? 1 : 0);
    }
    return parts;
}

}  // namespace tiles
