// The photosynthesis programs, as a referee and a user run them.
#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "common/words.hpp"
#include "support/examples.hpp"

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

}  // namespace

TEST_CASE("the engine reproduces every official trace") {
    for (int game = 1; game <= 8; ++game) {
        CAPTURE(game);
        const auto found = support::run_json("photosynthesis", {"replay", trace_path(game)}).at(0);
        CHECK(found["difference"].is_null());
        CHECK(trace_text(game).ends_with("END " + found["scores"][0].dump() + " " + found["scores"][1].dump() + "\n"));
    }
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

TEST_CASE("in the starting leagues, which list only some kinds of action, the bot plays a listed one") {
    const Session session = session_of(4);
    for (const std::string allowed : {"COMPLETE", "GROW"}) {
        std::string input = session.input;
        std::vector<std::vector<std::string>> listed = session.legal;
        const auto as_sent = [](const std::vector<std::string>& actions) {
            std::string text = '\n' + std::to_string(actions.size()) + '\n';
            for (const std::string& action : actions) text += action + '\n';
            return text;
        };
        std::size_t at = 0;
        for (auto& actions : listed) {
            const std::string before = as_sent(actions);
            std::erase_if(actions,
                          [&](const std::string& each) { return each != "WAIT" && !each.starts_with(allowed); });
            at = input.find(before, at);
            REQUIRE(at != std::string::npos);
            input.replace(at, before.size(), as_sent(actions));
            at += as_sent(actions).size();
        }
        const auto finished = support::run("photosynthesis_bot", {"--node-limit", "500"}, input);
        const auto answers = common::words(finished.out, "\n");
        REQUIRE(answers.size() == listed.size());
        for (std::size_t turn = 0; turn < answers.size(); ++turn)
            CHECK(std::ranges::count(listed[turn], answers[turn]) == 1);
        CHECK(finished.out.find(allowed) != std::string::npos);
    }
}

TEST_CASE("the bot stops with its input, and refuses bad input") {
    const std::string input = session_of(1, 1).input;
    for (const std::string program : {"photosynthesis", "photosynthesis_bot"}) {
        const auto run = [&](const std::string& text) { return support::run(program, {"--node-limit", "100"}, text); };
        CHECK(run("").status == 0);
        std::string wide = "\xFF\xFE";
        for (const char c : input) wide += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
        support::check_refused(run(wide), "save it as UTF-8");
        CHECK(run("\ufeff" + input).out == run(input).out);
        std::string returns = input;
        std::ranges::replace(returns, '\n', '\r');
        CHECK(run(returns).out == run(input).out);

        support::check_refused(run("37\r\n\r\n1\r\n"), "standard input:3: the next cell must be 0");
        support::check_refused(run(std::string(20'000, '\n')), "too many blank lines");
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

TEST_CASE("the bot takes the shared flags that suit it") {
    const Session session = session_of(4, 12);
    const auto run = [&](const std::vector<std::string>& flags) {
        return support::run("photosynthesis", flags, session.input);
    };
    const auto answers = [](const support::Finished& finished) { return common::words(finished.out, "\n").size(); };
    const auto alone = run({"--node-limit", "500"});
    CHECK(answers(alone) == 12);
    CHECK(run({"--node-limit", "500", "--threads", "3", "--driver", "beam"}).out == alone.out);
    CHECK(answers(run({"--time-limit", "0.01"})) == 12);
    CHECK(answers(run({"--node-limit", "2000", "--width", "100000", "--memory-limit", "1"})) == 12);
    support::check_refused(run({"--time-limit", "1", "--turn-ms", "5"}), "only one of");
    support::check_refused(run({"--driver", "astar"}), "must be one of beam");
}
