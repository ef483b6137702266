#include "photosynthesis/replay.hpp"

#include <algorithm>
#include <sstream>
#include <utility>
#include <vector>

#include "photosynthesis/protocol.hpp"

namespace photosynthesis {
namespace {

/// A position's properties as text, each with its name.
using Facts = std::vector<std::pair<std::string, std::string>>;

std::string describe(const Game& game, Cell cell) {
    for (const std::size_t seat : {0U, 1U}) {
        const Player& player = game.players[seat];
        if ((player.trees.all() & only(cell)) == 0) continue;
        return std::string((player.dormant & only(cell)) != 0 ? "a dormant" : "an active") + " tree of size " +
               std::to_string(player.trees.size_at(cell)) + " of player " + std::to_string(seat);
    }
    return "empty";
}

Facts facts(const Game& game) {
    Facts found{{"the day", std::to_string(game.day)}, {"the nutrient level", std::to_string(game.nutrients)}};
    for (const std::size_t seat : {0U, 1U}) {
        found.emplace_back("the sun of player " + std::to_string(seat), std::to_string(game.players[seat].sun));
        found.emplace_back("the score of player " + std::to_string(seat), std::to_string(game.players[seat].score));
    }
    found.emplace_back("player 1", game.players[1].asleep ? "asleep" : "awake");
    for (const Cell cell : numbered)
        found.emplace_back("cell " + std::to_string(number_of(cell)), describe(game, cell));
    return found;
}

std::string differs(const std::string& what, const std::string& recorded, const std::string& computed) {
    return what + " is " + recorded + " in the trace, but " + computed + " in the engine";
}

std::string first_difference(const Turn& recorded, const Game& game) {
    const Facts theirs = facts(recorded.game), ours = facts(game);
    if (const auto [a, b] = std::ranges::mismatch(theirs, ours); a != theirs.end())
        return differs(a->first, a->second, b->second);
    const std::vector<Action> legal = game.legal_actions(0);
    for (const Action action : recorded.actions)
        if (!game.legal(0, action)) return differs(to_text(action), "legal", "illegal");
    for (const Action action : legal)
        if (std::ranges::count(recorded.actions, action) == 0) return differs(to_text(action), "illegal", "legal");
    return {};
}

/// Only the trees are taken from the trace; the rest of the first position follows from the rules.
Game opening(const Game& recorded) {
    Game game{.soil = recorded.soil};
    for (const std::size_t seat : {0U, 1U}) game.players[seat].trees[1] = recorded.players[seat].trees.all();
    game.dawn();
    return game;
}

void expect(Reader& in, const std::string& keyword) {
    if (in.word() != keyword) in.refuse("expected a line that begins with " + keyword);
}

/// Reads and plays both actions. Returns a difference, if there is one.
std::string play_turn(Reader& in, Game& game) {
    std::array<Action, 2> actions;
    for (const std::size_t seat : {0U, 1U}) {
        const std::string name = std::to_string(seat);
        in.need_line("the players' actions");
        expect(in, 'P' + name);
        const bool asleep = in.peek() == "-";
        if (asleep != game.players[seat].asleep)
            return differs("player " + name, asleep ? "asleep" : "awake", asleep ? "awake" : "asleep");
        if (asleep)
            in.word();
        else
            actions[seat] = read_action(in);
    }
    game.play(actions);
    return {};
}

std::string check_end(Reader& in, const Game& game) {
    expect(in, "END");
    if (!game.over()) return differs("the game", "over", "still on day " + std::to_string(game.day));
    for (const std::size_t seat : {0U, 1U})
        if (const int score = in.number("a final score", -1, 9999); score != game.final_scores()[seat])
            return differs("the final score of player " + std::to_string(seat), std::to_string(score),
                           std::to_string(game.final_scores()[seat]));
    if (in.next_line()) in.refuse("text after the end of the game");
    return {};
}

/// The decoded text from its GAME line on, with every line where it was.
std::string without_title(const common::Text& trace) {
    const auto begins_game = [](const common::Line& line) {
        return common::lower(common::trim(line.text)).starts_with("game ");
    };
    auto line = std::ranges::find_if(trace.lines, begins_game);
    if (line == trace.lines.end()) trace.refuse("this is not a trace: no line begins with GAME");
    while (line + 1 != trace.lines.end() && begins_game(line[1])) ++line;
    std::string text;
    for (int number = 1; line != trace.lines.end(); number = line++->number)
        text.append(static_cast<std::size_t>(line->number - number), '\n').append(line->text);
    return text;
}

}  // namespace

Replay replay(const common::Text& trace) {
    std::istringstream text(without_title(trace));
    Reader in(text, trace.file);
    in.need_line("the game");
    in.skip_rest();
    in.need_line("the board");
    const Cells soil = read_soil(in);

    Replay outcome;
    const auto stop = [&](int line, const std::string& difference) {
        if (!difference.empty())
            outcome.difference =
                trace.file + ":" + std::to_string(line) + ": turn " + std::to_string(outcome.turns) + ": " + difference;
        return outcome;
    };
    Game game;
    for (in.need_line("a turn"); in.peek() != "END"; in.need_line("the END line"), ++outcome.turns) {
        const int line = in.line();
        expect(in, "TURN");
        in.number("the turn", outcome.turns, outcome.turns);
        in.need_line("the day");
        const Turn recorded = read_turn(in, soil);
        if (outcome.turns == 0) game = opening(recorded.game);
        if (const auto found = first_difference(recorded, game); !found.empty()) return stop(line, found);
        if (const auto found = play_turn(in, game); !found.empty()) return stop(in.line(), found);
    }
    outcome.scores = game.final_scores();
    const int line = in.line();
    return stop(line, check_end(in, game));
}

}  // namespace photosynthesis
