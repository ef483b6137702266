#include <array>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "common/json.hpp"
#include "common/outcome.hpp"
#include "common/program.hpp"
#include "photosynthesis/arena.hpp"
#include "photosynthesis/contestant.hpp"
#include "photosynthesis/fit.hpp"
#include "photosynthesis/replay.hpp"

namespace {

using namespace photosynthesis;
using common::Json;

/// What both the bot and the arena take.
struct PlayArguments {
    std::optional<std::string> setting, width;
    std::vector<std::string> with, without;
    std::string driver = "beam";
    std::optional<double> turn_ms, seconds;
    std::optional<std::uint64_t> nodes;
    std::optional<std::size_t> mebibytes;
    std::optional<unsigned> threads;

    void declare(common::Command& command, const std::string& use_of_threads) {
        command.choice("--driver", driver, {"beam"}, "no other driver suits a game against the clock");
        command.option("--setting", "SETTING", setting,
                       "tuned (the default) or recipe, then any changes: recipe,quota=0");
        command.option("--width", "N", width, "the width of the beam");
        command.option("--with", "PIECE", with, "switch on a pruning or another piece");
        command.option("--without", "PIECE", without, "switch one off");
        command.number("--turn-ms", turn_ms, 1, 1'000'000,
                       "answer within so many milliseconds (the bot's default: 100)");
        command.number("--time-limit", seconds, 0.001, 1000, "the same in seconds");
        command.number("--node-limit", nodes, 1, 1'000'000'000,
                       "expansions a turn, in place of the clock, so that games repeat (the arena's default: 2000)");
        command.number("--memory-limit", mebibytes, 1, common::max_memory_limit, "MiB for each search");
        command.number("--threads", threads, 0, common::max_threads, use_of_threads);
    }

    [[nodiscard]] Budget budget(Budget otherwise) const {
        if (nodes.has_value() + turn_ms.has_value() + seconds.has_value() > 1) {
            throw common::InputError("give only one of --turn-ms, --time-limit and --node-limit");
        }
        Budget chosen = otherwise;
        if (nodes) chosen = {.nodes = *nodes};
        if (turn_ms) chosen = {.turn_ms = *turn_ms};
        if (seconds) chosen = {.turn_ms = 1000 * *seconds};
        if (mebibytes) chosen.bytes = *mebibytes << 20;
        return chosen;
    }

    /// All of it as one setting.
    [[nodiscard]] std::string name() const {
        std::string text = setting.value_or("tuned");
        if (width) text += ",width=" + *width;
        for (const std::string& piece : with) text.append(",").append(piece).append("=on");
        for (const std::string& piece : without) text.append(",").append(piece).append("=off");
        return text;
    }
};

int run_replay(const std::string& file, bool json) {
    const Replay found = replay(common::read_text(file));
    const bool same = found.difference.empty();
    if (json)
        std::cout << Json::object({{"name", file},
                                   {"turns", found.turns},
                                   {"scores", same ? Json::array(found.scores) : Json()},
                                   {"difference", same ? Json() : Json(found.difference)}})
                         .text()
                  << '\n';
    else if (same)
        std::cout << "all " << found.turns << " turns agree; the game ends " << found.scores[0] << " to "
                  << found.scores[1] << '\n';
    else
        std::cout << found.difference << '\n';
    return same ? common::exit_answered : common::exit_failed;
}

void print_json(const std::array<std::string, 2>& names, const Match& match) {
    const auto side = [&](std::size_t index) {
        const SideStats& stats = match.sides[index];
        return Json::object({{"setting", names[index]},
                             {"wins", stats.wins},
                             {"points", stats.points},
                             {"illegal", stats.illegal},
                             {"turns", stats.turns},
                             {"scored", stats.scored},
                             {"total_ms", stats.total_ms},
                             {"slowest_ms", stats.slowest_ms}});
    };
    const auto [low, high] = interval(match.win_rate(), match.games);
    std::cout << Json::object({{"games", match.games},
                               {"draws", match.draws()},
                               {"win_rate", match.win_rate()},
                               {"interval", Json::array(std::array{low, high})},
                               {"first", side(0)},
                               {"second", side(1)}})
                     .text()
              << '\n';
}

void print_text(const std::array<std::string, 2>& names, const Match& match) {
    std::cout << std::fixed << std::setprecision(1);
    for (const std::size_t side : {0U, 1U}) {
        const SideStats& stats = match.sides[side];
        std::cout << names[side] << ": " << common::count_of(stats.wins, "win") << ", "
                  << static_cast<double>(stats.points) / match.games << " points a game, "
                  << common::count_of(stats.illegal, "illegal move") << "; a turn scores "
                  << common::with_commas(stats.scored / stats.turns) << " states in "
                  << stats.total_ms / static_cast<double>(stats.turns) << " ms (slowest " << stats.slowest_ms << ")\n";
    }
    const auto [low, high] = interval(match.win_rate(), match.games);
    std::cout << names[0] << " takes " << 100 * match.win_rate() << "% of " << common::count_of(match.games, "game")
              << " (95% interval " << 100 * low << "% to " << 100 * high << "%), with "
              << common::count_of(match.draws(), "draw") << " counting half\n";
}

}  // namespace

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    common::Program program("photosynthesis", "Plays Photosynthesis on standard input and output.");
    PlayArguments play;
    play.declare(program, "for the search; 0 for one on each core (default: 1)");

    std::string trace;
    bool json = false;
    auto replay_command = program.subcommand("replay", "Check the engine against a recorded game.");
    replay_command.argument("TRACE", trace, "the recorded game, or - for standard input");
    replay_command.flag("--json", json, "print a JSON object");

    std::optional<std::string> against;
    Schedule schedule;
    auto arena = program.subcommand("arena", "Play two settings against each other.");
    play.declare(arena, "games at once (default: one on each core, or 1 by the clock)");
    arena.option("--against", "SETTING", against, "the other side (default: recipe)");
    arena.number("--games", schedule.games, 1, 1'000'000, "how many; each map is played from both seats");
    arena.number("--seed", schedule.seed, 0, 999'999'999, "of the first map");
    arena.flag("--json", json, "print a JSON object");

    int rounds = 10, games = 4000;
    auto fit_command = program.subcommand("fit", "Learn the tuned bot's weights by self-play, and print weights.hpp.");
    fit_command.number("--rounds", rounds, 1, 1000, "of playing and fitting");
    fit_command.number("--games", games, 1, 50'000, "in each round");

    return program.run(argc, argv, [&] {
        if (replay_command.chosen()) return run_replay(trace, json);
        if (arena.chosen()) {
            if (schedule.games % 2 != 0)
                throw common::InputError("--games must be even: each map is played from both seats");
            const std::array names{play.name(), against.value_or("recipe")};
            const Budget limit = play.budget({.nodes = 2000});
            schedule.threads = play.threads.value_or(limit.nodes != 0 ? 0 : 1);
            const Match match = play_match({parse_settings(names[0]), parse_settings(names[1])}, limit, schedule);
            (json ? print_json : print_text)(names, match);
        } else if (fit_command.chosen()) {
            write_weights(std::cout, fit(rounds, games, std::cerr));
        } else {
            Budget limit = play.budget({});
            limit.threads = play.threads.value_or(1);
            compete(std::cin, std::cout, parse_settings(play.name()), limit);
        }
        return common::exit_answered;
    });
}
