#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "photosynthesis/arena.hpp"
#include "photosynthesis/bot.hpp"
#include "photosynthesis/fit.hpp"
#include "photosynthesis/maps.hpp"
#include "photosynthesis/replay.hpp"
#include "support/examples.hpp"

using namespace photosynthesis;

namespace {

std::string trace_path(int game) {
    return support::source_path("examples/photosynthesis/data/game0" + std::to_string(game) + ".txt").string();
}

std::string trace_text(int game) {
    std::ostringstream text;
    text << std::ifstream(trace_path(game)).rdbuf();
    return text.str();
}

std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
    const std::size_t at = text.find(old_part);
    REQUIRE(at != std::string::npos);
    return text.replace(at, old_part.size(), new_part);
}

/// What the referee sent to player 0, and the actions that it listed in each turn.
struct Session {
    std::string input;
    std::vector<std::vector<std::string>> legal;
};

Session session_of(int game, std::size_t most_turns = 1000) {
    Session session;
    std::istringstream trace(trace_text(game));
    std::string block;
    for (std::string line; std::getline(trace, line) && session.legal.size() < most_turns;) {
        if (line.starts_with("P0 ") && line != "P0 -") {
            session.input += block;
            const auto listed = common::words(std::string_view(block).substr(block.find("WAIT")), "\n");
            session.legal.emplace_back(listed.begin(), listed.end());
        }
        if (line.starts_with('P'))
            block.clear();
        else if (!line.starts_with("GAME") && !line.starts_with("TURN"))
            block += line + '\n';
    }
    return session;
}

Cells cells(std::initializer_list<std::size_t> numbers) {
    Cells found = 0;
    for (const std::size_t number : numbers) found |= only(numbered[number]);
    return found;
}

/// A position from a game of random moves.
Game position_on(int day, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    Game game = new_game(seed);
    while (game.day < day) {
        std::array<Action, 2> actions;
        for (const std::size_t seat : {0U, 1U}) {
            auto legal = game.legal_actions(seat);
            if (game.players[seat].trees[0] != 0) std::erase_if(legal, [](Action a) { return a.verb == Verb::seed; });
            actions[seat] = legal[random() % legal.size()];
        }
        game.play(actions);
    }
    return game;
}

int points(const Game& game) { return game.players[0].score + game.players[0].sun / 3; }

/// By trying every order of felling, which is all that can pay on the last day.
int best_last_day(const Game& game) {
    int best = points(game);
    for (const Action action : game.legal_actions(0)) {
        if (action.verb != Verb::complete) continue;
        Game next = game;
        next.play({action, Action{}});
        best = std::max(best, best_last_day(next));
    }
    return best;
}

}  // namespace

TEST_CASE("the engine reproduces every official trace") {
    for (int game = 1; game <= 8; ++game) {
        CAPTURE(game);
        const Replay found = replay(common::read_text(trace_path(game)));
        CHECK(found.difference == "");
        const std::string end = "END " + std::to_string(found.scores[0]) + " " + std::to_string(found.scores[1]);
        CHECK(trace_text(game).ends_with(end + "\n"));
    }
    CHECK(support::run("photosynthesis", {"replay", trace_path(6)}).status == 0);
}

TEST_CASE("replay names the first difference") {
    const auto difference = [](const std::string& old_part, const std::string& new_part) {
        const auto finished =
            support::run("photosynthesis", {"replay", "-"}, replaced(trace_text(1), old_part, new_part));
        CHECK(finished.status == 1);
        return finished.out;
    };
    CHECK(difference("TURN 1\n0\n20\n2 0", "TURN 1\n0\n20\n3 0")
              .ends_with(":61: turn 1: the sun of player 0 is 3 in the trace, but 2 in the engine\n"));
    CHECK(difference("P0 SEED 33 16", "P0 SEED 33 17").find("turn 1: cell 16 is a dormant") != std::string::npos);
    CHECK(difference("SEED 33 34", "SEED 33 0").find("SEED 33 0 is legal in the trace") != std::string::npos);
    CHECK(difference("SEED 33 34", "WAIT").find("SEED 33 34 is illegal in the trace") != std::string::npos);
    CHECK(difference("P1 SEED 24 23", "P1 -").find("player 1 is asleep in the trace") != std::string::npos);
    CHECK(difference("END ", "END 1").find("the final score of player 0") != std::string::npos);
}

TEST_CASE("replay reads a trace however it was saved, and refuses what is not one") {
    const auto run = [](const std::string& text) { return support::run("photosynthesis", {"replay", "-"}, text); };
    const std::string clean = trace_text(1);
    std::string untidy = "\xEF\xBB\xBFGame of Tuesday\r\n";
    for (const char c : common::lower(clean)) untidy += c == '\n' ? " \r\n\r\n" : std::string(1, c);
    CHECK(run(untidy).out == run(clean).out);

    support::check_refused(run("hello\n"), "not a trace");
    support::check_refused(run(clean.substr(0, clean.find("END"))), "ends before the END line");
    support::check_refused(run(replaced(clean, "21 1 1 0", "21 4 1 0")), ":46: the size must be");
    support::check_refused(run(replaced(clean, "24 1 0 0", "21 1 0 0")), ":47: this cell is a hole, or has a tree");
    support::check_refused(run(replaced(clean, "P0 SEED", "P0 PLANT")), ":59: an action begins with");
    support::check_refused(run(clean + "TURN 99\n"), "after the end");
}

TEST_CASE("simultaneous actions") {
    Game game;
    game.players[0] = {.trees = {{0, 0, 0, cells({1})}}, .sun = 4};
    game.players[1] = {.trees = {{0, 0, 0, cells({28})}}, .sun = 4};

    SUBCASE("two seeds on one cell plant nothing, and tire both trees") {
        game.play({Action{Verb::seed, numbered[1], numbered[4]}, Action{Verb::seed, numbered[28], numbered[4]}});
        CHECK(game.forest()[0] == 0);
        CHECK(game.players[0].dormant == cells({1}));
        CHECK(game.players[1].dormant == cells({28}));
        CHECK_FALSE(game.players[0].asleep);
    }
    SUBCASE("two fellings fetch the same nutrients") {
        game.play({Action{Verb::complete, numbered[1]}, Action{Verb::complete, numbered[28]}});
        CHECK(game.players[0].score == 24);
        CHECK(game.players[1].score == 20);
        CHECK(game.nutrients == 18);
    }
}

TEST_CASE("maps follow the rules") {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        const Game game = new_game(seed);
        CHECK(count(game.soil) >= 27);
        for_each_cell(game.soil, [&](Cell cell) { CHECK((game.soil & only(opposite(cell))) != 0); });
        const Cells trees = game.forest()[1];
        CHECK(count(trees & game.soil & ~within[2][centre]) == 4);
        for_each_cell(trees, [&](Cell tree) { CHECK((within[2][tree] & trees) == only(tree)); });
        CHECK(game.players[0].sun == 2);
    }
}

TEST_CASE("the recipe's score, worked by hand") {
    Game game{.day = 21, .nutrients = 10};
    game.players[0].trees = {{0, cells({1}), 0, cells({4, 19})}};  // 4, 1 and 19 lie on one line, two apart
    game.players[1].trees[2] = cells({22});
    Settings settings = recipe;
    settings.size_factor = 0.5F;
    const Outlook outlook(settings, game, days);
    Position position{
        .trees = game.players[0].trees, .sun = 9 * whole, .rival_sun = 3 * whole, .nutrients = 10, .day = 21};

    // Nothing is shaded on days 22 and 23.
    const double sun = 0.35 * 6, income = (0.7 + 0.7 * 0.98) * (7 - 2), trees = 9.5 * 0.18 * (1.0 / 11 + 2 * 0.5);
    CHECK(static_cast<double>(position.recipe_value(outlook)) / point ==
          doctest::Approx(sun + income - 2 + trees).epsilon(1e-3));

    position.act(outlook, {Verb::complete, numbered[4]}, felling_cost);
    CHECK(position.lead == 14);
    CHECK(position.nutrients == 10);
    position.sleep(outlook);
    CHECK(position.nutrients == 9);
}

TEST_CASE("the recipe expects a third of the shade that the opponent could grow") {
    Game game{.day = 5};  // tomorrow's shadows fall east
    game.players[0].trees[3] = cells({1});
    game.players[1] = {.trees = {{0, 0, cells({4}), 0}}, .sun = 7};
    const auto income = [&] {
        Position position{.trees = game.players[0].trees, .day = game.day};
        position.sleep(Outlook(recipe, game, days));
        return position.sun;
    };
    CHECK(income() == 2 * whole);
    game.players[1].sun = 6;
    CHECK(income() == 3 * whole);
}

TEST_CASE("the search predicts the engine when the opponent keeps to the plan") {
    Settings settings = tuned;
    settings.eager_share = 0;
    settings.claim_seed = false;  // the search supposes that both players fell first
    Planner planner(settings, {.nodes = 200});
    int contested = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        for (Game game = new_game(seed); game.day < days - 1;) {
            const Game morning = game;
            const std::array plans{planner.plan(game), planner.plan(game.seen_by(1))};
            const Outlook outlook(settings, game, 1, plans[1]);
            Position position = Position::of(outlook, game);
            bool as_planned = true;
            for (std::size_t turn = 0; game.day == morning.day; ++turn) {
                std::array<Action, 2> actions;
                for (const std::size_t seat : {0U, 1U}) {
                    if (turn < plans[seat].size()) actions[seat] = plans[seat][turn];
                    as_planned = as_planned && game.legal(seat, actions[seat]);
                }
                as_planned = as_planned && (actions[0].verb != Verb::seed || actions[0].target != actions[1].target);
                if (actions[0] != Action{}) position.act(outlook, actions[0], cost(position.trees, actions[0]));
                game.play(actions);
            }
            if (!as_planned) continue;
            position.sleep(outlook);
            const Cells rival_felled = morning.players[1].trees[3] & ~game.players[1].trees[3];
            const int lead = game.players[0].score - morning.players[0].score - game.players[1].score +
                             morning.players[1].score + soil_bonus(rival_felled);
            CHECK(position.lead == lead);
            CHECK(position.nutrients == game.nutrients);
            CHECK(position.sun == whole * game.players[0].sun);
            CHECK(position.rival_sun == whole * game.players[1].sun);
            contested += rival_felled != 0 && game.players[0].score > morning.players[0].score ? 1 : 0;
        }
    }
    CHECK(contested > 10);
}

TEST_CASE("plans keep the three prunings, and claim a free seed first") {
    Settings unclaimed = recipe;
    unclaimed.claim_seed = false;
    Planner planner(unclaimed, {.nodes = 1000}), claimer(recipe, {.nodes = 1000});
    int claimed = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Game game = position_on(8 + static_cast<int>(seed % 10), seed);
        const Game morning = game;
        std::vector<int> order;
        for (const Action action : planner.plan(morning)) {
            REQUIRE(game.legal(0, action));
            const Trees& trees = game.players[0].trees;
            if (action.verb == Verb::seed) {
                CHECK(trees[0] == 0);
                CHECK(trees.size_at(action.tree) >= 2);
                if (morning.legal(0, action) && morning.players[0].trees[0] == 0) {
                    CHECK(claimer.plan(morning).front() == action);
                    claimed += order.empty() ? 0 : 1;
                }
            }
            if (action.verb != Verb::wait) order.push_back(action.verb == Verb::seed ? -1 : trees.size_at(action.tree));
            game.play({action, Action{}});
        }
        CHECK(std::ranges::is_sorted(order, std::greater{}));
    }
    CHECK(claimed > 0);
}

TEST_CASE("the tuned bot plays the last day as well as brute force") {
    Planner planner(tuned, {.nodes = 2000});
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        Game game = position_on(days - 1, seed);
        game.players[0].trees = game.players[0].trees.grown();
        game.players[1].asleep = true;
        game.nutrients = static_cast<int>(seed % 6);
        const int best = best_last_day(game);
        for (const Action action : planner.plan(game)) game.play({action, Action{}});
        CHECK(points(game) == best);
    }
}

TEST_CASE("every piece changes the play, and none makes it illegal") {
    const auto play = [](const std::string& setting) {
        const Match match = play_match({parse_settings(setting), parse_settings("tuned,width=2,horizon=1")},
                                       {.nodes = 200}, {.games = 1});
        CHECK(match.sides[0].illegal == 0);
        return match.sides[0].scored;
    };
    const std::string narrow = "recipe,width=8,quota=4,";
    const auto with_all = play(narrow);
    for (const std::string piece :
         {"quota=0", "horizon=2", "stages=off", "claim-seed=off", "action-order=off", "no-small-seeder=off",
          "one-seed=off", "sun-rate=off", "future-sun=off", "crowding=off", "tree-value=off", "size-factor=1",
          "nutrient-decay=off", "eager-share=0", "fitted-value", "forecast", "trust=0.5"}) {
        CAPTURE(piece);
        CHECK(play(narrow + piece) != with_all);
    }
}

TEST_CASE("the arena repeats on any number of threads, and the tuned bot beats the recipe") {
    const auto play = [](const std::string& threads) {
        return support::run_json("photosynthesis", {"arena", "--games", "6", "--node-limit", "300", "--threads",
                                                    threads, "--against", "recipe,width=10,quota=3"})
            .at(0);
    };
    const auto one = play("1"), two = play("2");
    CHECK(one["first"]["scored"] == two["first"]["scored"]);
    CHECK(one["second"]["points"] == two["second"]["points"]);
    CHECK(one["win_rate"].get<double>() > 0.8);
    support::check_refused(support::run("photosynthesis", {"arena", "--games", "3"}), "must be even");
}

TEST_CASE("seats are swapped, so a setting ties with itself") {
    const Match match = play_match({tuned, tuned}, {.nodes = 200}, {.games = 4});
    CHECK(match.win_rate() == 0.5);
    CHECK(match.sides[0].points == match.sides[1].points);
}

TEST_CASE("Wilson's interval for 81 of 263") {
    const auto [low, high] = interval(81.0 / 263, 263);
    CHECK(low == doctest::Approx(0.2553).epsilon(1e-4));
    CHECK(high == doctest::Approx(0.3662).epsilon(1e-4));
}

TEST_CASE("a short fit finds the last day's rule: three sun are a point") {
    std::ostringstream log;
    const Weights weights = fit(1, 300, log);
    const auto worth = [&](int sun) {
        return weigh(features(Grove(), whole * sun, Grove(), 0, 5, days - 1), weights, days - 1);
    };
    CHECK(static_cast<double>(worth(28) - worth(16)) / point == doctest::Approx(4).epsilon(0.2));
}

TEST_CASE("both programs answer every turn with a listed action, and the same one") {
    const Session session = session_of(4);
    const std::vector<std::string> arguments{"--node-limit", "500"};
    const auto finished = support::run("photosynthesis", arguments, session.input);
    CHECK(finished.status == 0);
    CHECK(support::run("photosynthesis_bot", arguments, session.input).out == finished.out);

    for (const auto& out : {finished.out, support::run("photosynthesis", {"--turn-ms", "1"}, session.input).out,
                            support::run("photosynthesis", {"--node-limit", "1"}, session.input).out}) {
        const auto answers = common::words(out, "\n");
        REQUIRE(answers.size() == session.legal.size());
        for (std::size_t turn = 0; turn < answers.size(); ++turn)
            CHECK(std::ranges::count(session.legal[turn], answers[turn]) == 1);
        CHECK(out.find("COMPLETE") != std::string::npos);
    }
}

TEST_CASE("the bot stops with its input, and refuses bad input") {
    const std::string input = session_of(1, 1).input;
    for (const std::string program : {"photosynthesis", "photosynthesis_bot"}) {
        const auto run = [&](const std::string& text) { return support::run(program, {"--node-limit", "100"}, text); };
        CHECK(run("").status == 0);
        std::string wide = "\xFF\xFE";
        for (const char c : input) wide += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
        CHECK(run(wide).out == run(input).out);

        support::check_refused(run("36\n"), "standard input:1: the number of cells must be 37");
        support::check_refused(run(replaced(input, "0 3 1 2 3", "0 3 1 2 9")), ":2: this neighbour must be 3");
        support::check_refused(run(replaced(input, "\n20\n", "\n20 20\n")), ":40: unexpected \"20\"");
        support::check_refused(run(input.substr(0, input.find("WAIT"))), "ends before an action");
        support::check_refused(run(std::string(5000, '\0')), "not a line of text");
        support::check_refused(support::run(program, {"--turn-ms", "0"}), "--turn-ms must be");
    }
    support::check_refused(support::run("photosynthesis", {"--without", "luck"}), "there are width, quota");
    support::check_refused(support::run("photosynthesis", {"arena", "--against", "best"}), "recipe or tuned");
}
