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
    std::string digit(suffix);
    const auto primes = std::erase_if(digit, is_prime);
    if (digit.empty()) digit += '1';
    if (primes > 1 || (digit != "1" && digit != "2" && digit != "3")) return 0;
    const int count = digit.front() - '0';
    return primes == 0 ? count : 4 - count;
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

/// The words that should be moves.
std::vector<std::string> words_of(std::string_view text) {
    const std::string uncommented = common::without_comments(text);
    const auto words = common::words(without_list_number(common::trim(uncommented)), separators);
    return {words.begin(), words.end()};
}

bool is_move(std::string_view word) { return read_moves(word).has_value(); }

bool is_scramble(std::string_view text) {
    const auto words = words_of(text);
    return !words.empty() && std::ranges::all_of(words, is_move);
}

/// Whether a word is text and not a mistyped move: it has an a, an o or a small e, or two other letters of no notation.
bool is_prose(std::string_view word) {
    const auto is_strange = [](char c) { return std::string_view("cghjkmnpstv").find(c) != std::string_view::npos; };
    if (word.size() < 3 || word.find('\'') != std::string_view::npos) return false;
    return word.find_first_of("aAeoO") != std::string_view::npos || std::ranges::count_if(word, is_strange) > 1;
}

/// Words, none of them a move, so that a mistyped scramble does not pass for a title.
bool is_title(std::string_view text) {
    const auto words = words_of(text);
    return std::ranges::any_of(words, is_prose) && std::ranges::none_of(words, is_move);
}

/// A row with no moves is seldom a cube, and more often a total or a note. Its stickers can show that it is one.
Held read_row(const common::Entry& row) {
    if (!words_of(row.line.text).empty()) return row.line.parse(read_scramble);
    if (!row.others.contains("facelets")) row.line.refuse("the row has no scramble");
    return row.line.parse([&](std::string_view) { return read_facelets(row.others.at("facelets")); });
}

std::vector<Task> read_list(const common::Text& text) {
    std::vector<Task> tasks;
    for (const common::Line& line : text.lines) {
        if (words_of(line.text).empty() || (tasks.empty() && is_title(line.text))) continue;
        tasks.push_back({common::to_text(tasks.size() + 1), line.parse(read_scramble)});
    }
    if (tasks.empty()) text.refuse("has no scramble in it");
    return tasks;
}

}  // namespace

Held read_scramble(std::string_view text) {
    Held cube;
    for (const std::string& word : words_of(text)) {
        const auto moves = read_moves(word);
        if (!moves) {
            throw common::InputError(
                common::quote(word) +
                " is not a move: expected one of U R F D L B x y z, alone or followed by ', 1, 2 or 3");
        }
        cube.stickers = compose(cube.stickers, *moves);
    }
    return cube;
}

std::vector<Task> read_scrambles(const common::Text& text) {
    std::vector<Task> tasks;
    for (const common::Entry& row : common::entries(text, "scramble", is_scramble)) {
        tasks.push_back({row.name, read_row(row)});
    }
    return tasks.empty() ? read_list(text) : tasks;
}

}  // namespace cube
