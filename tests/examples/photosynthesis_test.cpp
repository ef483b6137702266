// The rules of the game, and how the bot plays it.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "photosynthesis/arena.hpp"
#include "photosynthesis/contestant.hpp"
#include "photosynthesis/fit.hpp"
#include "photosynthesis/maps.hpp"
#include "photosynthesis/position.hpp"

using namespace photosynthesis;

namespace {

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
        .trees = game.players[0].trees, .sun = 9 * sun_unit, .opponent_sun = 3 * sun_unit, .nutrients = 10, .day = 21};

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
    CHECK(income() == 2 * sun_unit);
    game.players[1].sun = 6;
    CHECK(income() == 3 * sun_unit);
}

TEST_CASE("the search predicts the engine when the opponent keeps to the plan") {
    Settings settings = tuned;
    settings.eager_share = 0;
    settings.claim_seed = false;  // the search supposes that both players fell first
    Contestant planner(settings, {.nodes = 200});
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
            CHECK(position.sun == sun_unit * game.players[0].sun);
            CHECK(position.opponent_sun == sun_unit * game.players[1].sun);
            contested += rival_felled != 0 && game.players[0].score > morning.players[0].score ? 1 : 0;
        }
    }
    CHECK(contested > 10);
}

TEST_CASE("plans keep the three prunings, and claim a free seed first") {
    Settings unclaimed = recipe;
    unclaimed.claim_seed = false;
    Contestant planner(unclaimed, {.nodes = 1000}), claimer(recipe, {.nodes = 1000});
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
    Contestant planner(tuned, {.nodes = 2000});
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
        return linear_value(features(TreeSummary(), sun_unit * sun, TreeSummary(), 0, 5, days - 1), weights, days - 1);
    };
    CHECK(static_cast<double>(worth(28) - worth(16)) / point == doctest::Approx(4).epsilon(0.2));
}
