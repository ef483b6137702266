#include <array>
#include <string>

#include "common/words.hpp"
#include "cube/input.hpp"

namespace cube {
namespace {

constexpr std::string_view move_letters = "urfdlbxyz";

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
Permutation read_word(std::string_view word) {
    const std::string lowered = common::lower(word);
    Permutation all = identity;
    for (std::string_view rest = lowered; !rest.empty();) {
        const std::string_view move = rest.substr(0, rest.find_first_of(move_letters, 1));
        const std::size_t letter = move_letters.find(move.front());
        const int times = quarters(move.substr(1));
        if (letter == std::string_view::npos || times == 0) {
            throw common::InputError(common::quote(word) +
                                     " is not a move: expected one of U R F D L B x y z, alone or followed by ' or 2");
        }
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

}  // namespace

Held read_scramble(std::string_view text) {
    Held cube;
    for (const std::string_view word : common::words(without_list_number(common::trim(text)), " \t\r\n,()\"")) {
        cube.stickers = compose(cube.stickers, read_word(word));
    }
    return cube;
}

}  // namespace cube
