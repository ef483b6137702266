// The referee's text, which the bot reads and the traces record.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstddef>
#include <istream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "photosynthesis/game.hpp"

namespace photosynthesis {

/// The official number of a cell, or -1 off the board.
inline int number_of(Cell cell) {
    const auto number = std::find(numbered.begin(), numbered.end(), cell) - numbered.begin();
    return number == std::ssize(numbered) ? -1 : static_cast<int>(number);
}

constexpr std::array<std::string_view, 4> verb_names{"WAIT", "COMPLETE", "GROW", "SEED"};

inline std::string to_text(Action action) {
    std::string text(verb_names[static_cast<std::size_t>(action.verb)]);
    if (action.verb != Verb::wait) text.append(" ").append(std::to_string(number_of(action.tree)));
    if (action.verb == Verb::seed) text.append(" ").append(std::to_string(number_of(action.target)));
    return text;
}

/// Reads lines word by word, and never waits for more than the line that it needs.
class Reader {
public:
    static constexpr int max_line_bytes = 4096;
    static constexpr int max_blank_lines = 10'000;  // in a row

    Reader(std::istream& in, std::string file) : in_(in), file_(std::move(file)) {}

    [[noreturn]] void refuse(const std::string& cause) const { throw common::InputError(file_, line_, cause); }
    [[nodiscard]] int line() const { return line_; }

    /// Goes to the next line that is not blank, if there is one.
    bool next_line() {
        if (const auto extra = word(); !extra.empty()) refuse("unexpected \"" + std::string(extra.substr(0, 40)) + '"');
        for (int blank = 0; peek().empty(); ++blank) {
            if (in_.eof()) return false;
            if (blank > max_blank_lines) refuse("too many blank lines");
            read_line();
        }
        return true;
    }

    void need_line(const char* what) {
        if (!next_line()) refuse(std::string("the input ends before ") + what);
    }

    /// The next word of this line, in capitals; empty at its end.
    [[nodiscard]] std::string_view peek() const {
        const std::size_t begin = std::min(text_.find_first_not_of(' ', at_), text_.size());
        return std::string_view(text_).substr(begin, text_.find(' ', begin) - begin);
    }

    std::string_view word() {
        const std::string_view found = peek();
        at_ = static_cast<std::size_t>(found.data() - text_.data()) + found.size();
        return found;
    }

    void skip_rest() { at_ = text_.size(); }

    int number(const char* what, int least, int most) {
        const std::string_view digits = word();
        int value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error == std::errc{} && end == digits.data() + digits.size() && least <= value && value <= most)
            return value;
        const std::string range = least == most ? "" : "a whole number from " + std::to_string(least) + " to ";
        refuse(what + (" must be " + range) + std::to_string(most) + ", not \"" + std::string(digits.substr(0, 40)) +
               '"');
    }

    int first_number(const char* what, int least, int most) {
        need_line(what);
        return number(what, least, most);
    }

private:
    /// A line ends at its CR, if it has one, because waiting to see whether an LF follows could be for ever.
    void read_line() {
        ++line_;
        text_.clear();
        at_ = 0;
        for (int length = 0, c = in_.get(); !in_.eof(); c = in_.get()) {
            if (++length > max_line_bytes || in_.bad()) refuse("this is not a line of text");
            if (c == 0) refuse("this is not a line of text in UTF-8: save it as UTF-8");
            if (c >= 127) continue;  // The protocol is ASCII, but a byte-order mark may come first.
            if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
            if (c == '\r' || c == '\n') return;
            text_ += static_cast<char>(c < ' ' ? ' ' : std::toupper(c));
        }
    }

    std::istream& in_;
    std::string file_;
    std::string text_;
    std::size_t at_ = 0;
    int line_ = 0;
    bool after_return_ = false;
};

/// An action may name a cell that does not exist, which makes it illegal but not malformed.
inline Action read_action(Reader& in) {
    const auto verb = std::find(verb_names.begin(), verb_names.end(), in.word()) - verb_names.begin();
    if (verb == std::ssize(verb_names)) in.refuse("an action begins with WAIT, COMPLETE, GROW or SEED");
    const auto cell = [&] {
        const auto number = static_cast<std::size_t>(in.number("a cell", 0, 0x7fffffff));
        return number < cell_count ? numbered[number] : nowhere;
    };
    Action action{static_cast<Verb>(verb)};
    if (action.verb != Verb::wait) action.tree = cell();
    if (action.verb == Verb::seed) action.target = cell();
    in.skip_rest();
    return action;
}

/// Reads the board, from the line that `in` is on, and returns the cells that are not holes.
inline Cells read_soil(Reader& in) {
    in.number("the number of cells", cell_count, cell_count);
    Cells soil = 0;
    for (const Cell cell : numbered) {
        in.first_number("the next cell", number_of(cell), number_of(cell));
        const int richness = in.number("the richness", 0, 3);
        if (richness != 0 && richness != 1 + soil_bonus(only(cell)) / 2) in.refuse("wrong richness for this cell");
        if (richness != 0) soil |= only(cell);
        for (const int step : steps) {
            const int neighbour = number_of(first(shifted(only(cell), step)));
            in.number("this neighbour", neighbour, neighbour);
        }
    }
    return soil;
}

struct Turn {
    Game game;  // the reader is player 0
    std::vector<Action> actions;
};

/// Reads a turn's input, from the line that `in` is on.
inline Turn read_turn(Reader& in, Cells soil) {
    constexpr int max_amount = 9999;
    Turn turn{{.soil = soil, .day = in.number("the day", 0, days - 1)}, {}};
    Game& game = turn.game;
    game.nutrients = in.first_number("the nutrients", 0, 20);
    for (Player& player : game.players) {
        player.sun = in.first_number("the sun", 0, max_amount);
        player.score = in.number("the score", 0, max_amount);
    }
    game.players[1].asleep = in.number("the sleeping flag", 0, 1) == 1;
    for (int left = in.first_number("the number of trees", 0, cell_count); left > 0; --left) {
        const Cells cell =
            only(numbered[static_cast<std::size_t>(in.first_number("a tree's cell", 0, cell_count - 1))]);
        if ((cell & soil & ~game.forest().all()) == 0) in.refuse("this cell is a hole, or has a tree already");
        const auto size = static_cast<std::size_t>(in.number("the size", 0, 3));
        Player& owner = game.players[in.number("the owner flag", 0, 1) == 1 ? 0 : 1];
        owner.trees[size] |= cell;
        if (in.number("the dormant flag", 0, 1) == 1) owner.dormant |= cell;
    }
    for (int left = in.first_number("the number of actions", 0, max_amount); left > 0; --left) {
        in.need_line("an action");
        turn.actions.push_back(read_action(in));
    }
    return turn;
}

}  // namespace photosynthesis
