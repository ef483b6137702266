#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "common/entries.hpp"
#include "cube/input.hpp"

namespace cube {
namespace {

constexpr std::string_view move_letters = "urfdlbxyz";
constexpr std::string_view separators = " \t\r\n,()\"";

constexpr auto quarter_turns = [] {
    std::array<Permutation, move_letters.size()> moves{};
    for (std::size_t i = 0; i < faces.size(); ++i) moves[i] = face_turn(faces[i]);
    moves[move_letters.find('x')] = rotation('r');
    moves[move_letters.find('y')] = rotation('u');
    moves[move_letters.find('z')] = rotation('f');
    return moves;
}();

/// How many clockwise quarter turns the text after a move's letter asks for, or 0 if it is not notation.
int quarters(std::string_view suffix) {
    const auto is_prime = [](char c) { return c == '\'' || c == '`' || c == 'i'; };
    if (suffix.empty()) return 1;
    if (suffix.size() == 1 && is_prime(suffix[0])) return 3;
    if (suffix == "2") return 2;
    if (suffix.size() != 2) return 0;
    return (suffix[0] == '2' && is_prime(suffix[1])) || (is_prime(suffix[0]) && suffix[1] == '2') ? 2 : 0;
}

/// A word may hold several moves, as in R'U'.
std::optional<Permutation> read_moves(std::string_view word) {
    const std::string lowered = common::lower(word);
    Permutation all = identity;
    for (std::string_view rest = lowered; !rest.empty();) {
        const std::string_view move = rest.substr(0, rest.find_first_of(move_letters, 1));
        const std::size_t letter = move_letters.find(move.front());
        const int times = quarters(move.substr(1));
        if (letter == std::string_view::npos || times == 0) return std::nullopt;
        all = compose(all, repeat(quarter_turns[letter], times));
        rest.remove_prefix(move.size());
    }
    return all;
}

/// Timers export their scrambles as "1. R U F".
std::string_view without_list_number(std::string_view text) {
    const std::size_t digits = text.find_first_not_of("0123456789");
    const bool numbered = digits > 0 && digits < text.size() && (text[digits] == '.' || text[digits] == ')');
    return numbered ? text.substr(digits + 1) : text;
}

/// No notation has an a, an o or a small e, and one slip of the finger makes only one other strange letter.
bool is_prose(std::string_view word) {
    const auto is_strange = [](char c) { return std::string_view("cghjkmnpstv").find(c) != std::string_view::npos; };
    if (word.size() < 3 || word.find('\'') != std::string_view::npos) return false;
    return word.find_first_of("aAeoO") != std::string_view::npos || std::ranges::count_if(word, is_strange) > 1;
}

/// Words, none of them a move, so that a mistyped scramble does not pass for a title.
bool is_title(std::string_view text) {
    const auto words = common::words(text, separators);
    const auto is_move = [](std::string_view word) { return read_moves(word).has_value(); };
    return std::ranges::any_of(words, is_prose) && std::ranges::none_of(words, is_move);
}

}  // namespace

Held read_scramble(std::string_view text) {
    Held cube;
    for (const std::string_view word : common::words(without_list_number(common::trim(text)), separators)) {
        const auto moves = read_moves(word);
        if (!moves) {
            throw common::InputError(common::quote(word) +
                                     " is not a move: expected one of U R F D L B x y z, alone or followed by ' or 2");
        }
        cube.stickers = compose(cube.stickers, *moves);
    }
    return cube;
}

std::vector<Task> read_scrambles(const common::Text& text) {
    std::vector<Task> tasks;
    for (const common::Entry& entry : common::entries(text, "scramble", is_title)) {
        tasks.push_back({entry.name, entry.line.parse(read_scramble)});
    }
    return tasks;
}

}  // namespace cube
