// The cube program, as a user runs it.
#include <doctest/doctest.h>

#include <string>
#include <utility>
#include <vector>

#include "cube/input.hpp"
#include "cube/net.hpp"
#include "support/examples.hpp"

namespace {

using nlohmann::json;
using Strings = std::vector<std::string>;

const std::string scrambles_file = support::source_path("examples/cube/data/scrambles_200.tsv");

json solve(Strings arguments) {
    arguments.insert(arguments.begin(), "solve");
    const auto answers = support::run_json("cube", arguments);
    REQUIRE(answers.size() == 1);
    return answers.front();
}

/// Plays the answer on the scrambled cube as it is held, which must leave one colour on each face.
void check_optimal(const json& answer, std::string scramble, int length) {
    CAPTURE(scramble);
    CHECK(answer.at("status") == "optimal");
    CHECK(answer.at("value") == length);
    CHECK(answer.at("moves").size() == length);
    for (const auto& move : answer.at("moves")) scramble += ' ' + move.get<std::string>();
    const std::string letters = cube::facelets(cube::read_scramble(scramble));
    for (std::size_t face = 0; face < 24; face += 4) CHECK(letters.substr(face, 4) == std::string(4, letters[face]));
}

}  // namespace

TEST_CASE("every scramble in the data is solved in its known length") {
    const auto rows = support::read_table(scrambles_file);
    for (const std::string metric : {"qtm", "htm"}) {
        const auto answers = support::run_json("cube", {"solve", "--file", scrambles_file, "--metric", metric});
        REQUIRE(answers.size() == 200);
        for (std::size_t i = 0; i < answers.size(); ++i) {
            check_optimal(answers[i], rows.at(i).at("scramble"), std::stoi(rows.at(i).at(metric)));
        }
    }
}

TEST_CASE("the drivers agree") {
    const auto row = support::read_table(scrambles_file).back();
    for (const std::string driver : {"bfs", "dijkstra", "astar", "ida_star", "branch_and_bound", "anytime_beam"}) {
        CAPTURE(driver);
        check_optimal(solve({row.at("scramble"), "--driver", driver}), row.at("scramble"), std::stoi(row.at("qtm")));
    }
}

TEST_CASE("both tables count the known census") {
    const auto rows = support::read_table(support::source_path("examples/cube/data/census.tsv"));
    for (const std::string metric : {"qtm", "htm"}) {
        std::vector<int> layers;
        for (const auto& row : rows) {
            if (row.at(metric) != "0") layers.push_back(std::stoi(row.at(metric)));
        }
        for (const std::string table : {"rank", "hash"}) {
            CHECK(support::run_json("cube", {"census", "--metric", metric, "--table", table}).at(0).at("layers") ==
                  layers);
        }
    }
}

TEST_CASE("a cube is taken as people type it") {
    check_optimal(solve({""}), "", 0);
    check_optimal(solve({"R L'"}), "R L'", 0);
    check_optimal(solve({"R\u2019\u00a0U\u2032"}), "R' U'", 2);
    check_optimal(solve({"R'U'"}), "R' U'", 2);
    check_optimal(solve({"Ri Ui"}), "R' U'", 2);
    check_optimal(solve({"F'2"}), "F2", 2);
    check_optimal(solve({"R", "U2'"}), "R U2", 3);
    check_optimal(solve({"R U2'", "--metric", "HTM"}), "R U2", 2);
    check_optimal(solve({"x' R"}), "x' R", 1);
    check_optimal(solve({"--facelets", "FFFFRRRRDDDDBBBBLLLLUUUU"}), "", 0);
    check_optimal(solve({"--facelets", "WWWWRRRRGGGGYYYYOOOOBBBB"}), "", 0);
    check_optimal(solve({"--facelets", "wgwg rrrr gygy ybyb oooo wbwb"}), "R", 1);

    for (const Strings& arguments : {Strings{"solve", "-"}, Strings{"solve", "--file", "-"}}) {
        const auto answers = support::run_json("cube", arguments, "\ufeffR U \r\n\r\nF2");
        REQUIRE(answers.size() == 2);
        check_optimal(answers[0], "R U", 2);
        check_optimal(answers[1], "F2", 2);
    }
}

TEST_CASE("a list may have a title, but a mistyped scramble is not one") {
    const auto answers = support::run_json("cube", {"solve", "-"}, "Scrambles for May 2024\nDAY 19\nMy list\nR U\n");
    REQUIRE(answers.size() == 1);
    CHECK(answers[0].at("name") == "1");
    for (const char* first : {"R Q", "Q", "RUFQ", "M E S", "RUER", "rug", "m'um'", "Rw Uw", "Scramble: R U"}) {
        support::check_refused(support::run("cube", {"solve", "-"}, first + std::string("\nR\n")), "input:1: ");
    }
    support::check_refused(support::run("cube", {"solve", "-"}, "R\nTotal\n"), "input:2: ");
}

TEST_CASE("a file may have comments, digits for turns, and cells of several lines") {
    for (const auto& [file, scramble] : std::vector<std::pair<std::string, std::string>>{
             {"No.;Time;Comment;Scramble\n1;4.21;\"slow\nstart\";R U F2\n", "R U F2"},
             {"name,scramble\nfirst,\"R U // face\nF2\"\n", "R U F2"},
             {"R3 U1 F2\n", "R' U F2"},
             {"R U F2 // first face\n", "R U F2"},
             {"// Monday\nR U F2 # slow, scramble\n,,\n", "R U F2"},
         }) {
        const auto answers = support::run_json("cube", {"solve", "--file", "-"}, file);
        REQUIRE(answers.size() == 1);
        check_optimal(answers[0], scramble, 4);
    }
}

TEST_CASE("a row that is not one scramble is refused") {
    const auto refused = [](const std::string& file, const std::string& cause) {
        support::check_refused(support::run("cube", {"solve", "--file", "-"}, file), cause);
    };
    refused("name,scramble\nfirst,R,U,F\n", ":2: the row has 4 cells, but the header has 2");
    refused("name,scramble\nfirst,R U\nTotal\n", ":3: the row has no scramble");
    refused("name,scramble,time\nfirst,R U,2\nTotal,,2\n", ":3: the row has no scramble");
    refused("R U\nscramble\nF\n", ":2: \"scramble\" is not a move");
}

TEST_CASE("people get the net and the moves, without colour codes in a pipe") {
    const std::string out = support::run("cube", {"solve", "F U"}).out;
    CHECK(out.starts_with(cube::net(cube::read_scramble("F U"), false)));
    CHECK(out.find("solved in 2 quarter turns: U' F' (optimal; ") != std::string::npos);
    CHECK(out.find("Solutions turn only U, F and L") != std::string::npos);
    CHECK(out.find('\033') == std::string::npos);
    CHECK(support::run("cube", {"census"}).out.find("total  3,674,160 (complete; ") != std::string::npos);
}

TEST_CASE("bad input is refused before anything is solved") {
    using support::check_refused;
    using support::run;
    check_refused(run("cube", {"solve", "R Q"}), "the scramble: \"Q\" is not a move");
    check_refused(run("cube", {"solve", "--file", "-"}, "R\n\nR U 2'\n"), "standard input:3: \"2'\" is not a move");
    check_refused(run("cube", {"solve", "--facelets", "UUUFURRRFRFFDDDDLLLLBBBB"}), "one corner is twisted");
    check_refused(run("cube", {"solve", "R", "--file", "-"}), "one of a scramble, --file and --facelets");
    check_refused(run("cube", {"solve", "[R, U]"}), "is not a move");
    check_refused(run("cube", {"solve"}), "one of a scramble, --file and --facelets");
    check_refused(run("cube", {}), "expected solve or census");
}

TEST_CASE("the shared flags are checked") {
    const std::vector<std::pair<std::string, Strings>> mistakes{
        {"--time-limit", {"-1", "nan", "inf", "1e30", "soon"}},
        {"--memory-limit", {"-1", "0", "99999999999999"}},
        {"--width", {"0", "2.5"}},
        {"--threads", {"-1", "2.5", "1025", "all"}},
        {"--driver", {"explore"}},
        {"--metric", {"stm"}},
        {"--with", {"luck"}},
        {"--without", {"luck"}},
    };
    for (const auto& [flag, values] : mistakes) {
        for (const auto& value : values)
            support::check_refused(support::run("cube", {"solve", "R", flag, value}), value);
    }
}

TEST_CASE("a width without a beam is pointed out, once") {
    const auto ignored = support::run("cube", {"solve", "--file", "-", "--width", "50"}, "R\nU\n");
    CHECK(ignored.status == 0);
    CHECK(ignored.err == "--width is ignored: it is for a beam, and the driver is bidirectional\n");
    CHECK(support::run("cube", {"solve", "R", "--width", "50", "--driver", "beam"}).err.empty());
}

TEST_CASE("a search stopped with no answer exits with status 3") {
    const std::string scramble = support::read_table(scrambles_file).back().at("scramble");
    const auto solving = support::run("cube", {"solve", scramble, "--driver", "bfs", "--time-limit", "0", "--json"});
    CHECK(solving.status == 3);
    const json answer = json::parse(solving.out);
    CHECK(answer.at("status") == "unknown");
    CHECK(answer.at("stopped") == "time_limit");
    CHECK(answer.at("value").is_null());

    const auto counting = support::run("cube", {"census", "--table", "hash", "--memory-limit", "4"});
    CHECK(counting.status == 3);
    CHECK(counting.out.find("stopped by the memory limit") != std::string::npos);
}
