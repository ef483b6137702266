// The grid program, against published lengths and against Bellman and Ford's relaxation.
#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <limits>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/text.hpp"
#include "scratch.hpp"
#include "support/examples.hpp"

namespace {

using nlohmann::json;
using Rows = std::vector<std::string>;
using Strings = std::vector<std::string>;

constexpr double no_route = std::numeric_limits<double>::infinity();

struct Point {
    int x = 0;
    int y = 0;
};

struct Query {
    Point start;
    Point goal;
};

int width_of(const Rows& rows) { return static_cast<int>(rows[0].size()); }
int height_of(const Rows& rows) { return static_cast<int>(rows.size()); }

/// '.' for land, 'W' for water and '@' for anything else.
char kind_at(const Rows& rows, int x, int y) {
    if (x < 0 || y < 0 || x >= width_of(rows) || y >= height_of(rows)) return '@';
    const char letter = rows[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)];
    return letter == '.' || letter == 'G' || letter == 'S' ? '.' : letter == 'W' ? 'W' : '@';
}

double step_length(const Rows& rows, Point from, int dx, int dy) {
    const char kind = kind_at(rows, from.x, from.y);
    const auto open = [&](int x, int y) { return kind != '@' && kind_at(rows, from.x + x, from.y + y) == kind; };
    return open(dx, dy) && open(dx, 0) && open(0, dy) ? std::hypot(dx, dy) : no_route;
}

double brute_force(const Rows& rows, const Query& query) {
    std::vector<double> lengths(rows.size() * rows[0].size(), no_route);
    const auto at = [&](Point p) -> double& {
        const int index = p.y * width_of(rows) + p.x;
        return lengths[static_cast<std::size_t>(index)];
    };
    if (kind_at(rows, query.start.x, query.start.y) != '@') at(query.start) = 0;
    for (bool changed = true; std::exchange(changed, false);) {
        for (int i = 0; i < 9 * width_of(rows) * height_of(rows); ++i) {
            const Point from{i / 9 % width_of(rows), i / 9 / width_of(rows)};
            const Point to{from.x + i % 3 - 1, from.y + i / 3 % 3 - 1};
            const double length = at(from) + step_length(rows, from, to.x - from.x, to.y - from.y);
            if (length == no_route || length > at(to) - 1e-9) continue;
            at(to) = length;
            changed = true;
        }
    }
    return at(query.goal);
}

/// Also walks the moves, which must be legal and add up to the value.
void check_answer(const json& answer, const Rows& rows, const Query& query, double length, double tolerance) {
    CAPTURE(answer);
    if (length == no_route) {
        CHECK(answer.at("status") == "infeasible");
        CHECK(answer.at("value").is_null());
        return;
    }
    REQUIRE(answer.at("status") == "optimal");
    CHECK(answer.at("value").get<double>() == doctest::Approx(length).epsilon(tolerance));
    Point here = query.start;
    double walked = 0;
    for (const std::string move : answer.at("moves")) {
        const int dx = move.ends_with('E') - move.ends_with('W');
        const int dy = move.starts_with('S') - move.starts_with('N');
        walked += step_length(rows, here, dx, dy);
        here = {here.x + dx, here.y + dy};
    }
    CHECK((here.x == query.goal.x && here.y == query.goal.y));
    CHECK(answer.at("value").get<double>() == doctest::Approx(walked).epsilon(1e-9));
}

std::string map_text(const Rows& rows) {
    return "type octile\nheight " + std::to_string(height_of(rows)) + "\nwidth " + std::to_string(width_of(rows)) +
           "\nmap\n" + common::join(rows, "\n") + '\n';
}

std::string scenario_text(const Rows& rows, const std::vector<Query>& queries) {
    std::ostringstream text;
    text << "version 1\n";
    for (const Query& query : queries) {
        text << "0\ta.map\t" << width_of(rows) << '\t' << height_of(rows) << '\t' << query.start.x << '\t'
             << query.start.y << '\t' << query.goal.x << '\t' << query.goal.y << "\t0\n";
    }
    return text.str();
}

support::Finished run(const std::string& map, const std::string& scenario, Strings arguments = {}) {
    const support::Scratch folder;
    arguments.insert(arguments.begin(), {folder.write("a.map", map), "-", "--json"});
    return support::run("grid", arguments, scenario);
}

std::vector<json> solve(const Rows& rows, const std::vector<Query>& queries, const Strings& arguments = {}) {
    auto answers = support::json_lines(run(map_text(rows), scenario_text(rows, queries), arguments).out);
    REQUIRE(answers.size() == queries.size());
    return answers;
}

const Rows corner{"...@.", ".@.@.", "...@."};
const std::string across = "version 1\n0\ta.map\t5\t3\t0\t0\t2\t2\t4\n";

}  // namespace

TEST_CASE("every published length is matched") {
    const auto folder = support::shared_data("grid");
    if (!folder) return;
    std::size_t count = 0;
    for (const char* name : {"den520d.map", "16room_000.map", "maze512-8-0.map", "random512-25-0.map"}) {
        const std::string map = *folder / name;
        std::ifstream map_file(map);
        Rows rows(std::istream_iterator<std::string>(map_file), {});
        rows.erase(rows.begin(), rows.begin() + 7);  // the words of the header

        std::ifstream scenario(map + ".scen");
        std::string skipped;
        std::getline(scenario, skipped);
        for (const json& answer : support::run_json("grid", {map, map + ".scen"})) {
            Query query;
            double length = 0;
            scenario >> skipped >> skipped >> skipped >> skipped;
            scenario >> query.start.x >> query.start.y >> query.goal.x >> query.goal.y >> length;
            check_answer(answer, rows, query, length, 1e-5);
            ++count;
        }
    }
    CHECK(count == 888 + 372 + 304 + 368);
}

TEST_CASE("random maps agree with brute force") {
    std::mt19937 random(1);
    const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
    int routes = 0;
    for (int round = 0; round < 30; ++round) {
        const std::string_view letters = round % 5 == 0 ? "WWWWWWW.@" : "............GS@OTW";
        Rows rows(1 + random() % 14, std::string(1 + random() % 14, '.'));
        for (std::string& row : rows) {
            for (char& letter : row) letter = letters[random() % letters.size()];
        }
        const auto point = [&] { return Point{below(width_of(rows)), below(height_of(rows))}; };
        std::vector<Query> queries(20);
        for (Query& query : queries) query = {point(), point()};
        INFO(map_text(rows));
        for (const char* driver : {"astar", "dijkstra", "bidirectional", "bfs", "anytime_beam"}) {
            CAPTURE(driver);
            const auto answers = solve(rows, queries, {"--driver", driver});
            for (std::size_t i = 0; i < queries.size(); ++i) {
                check_answer(answers[i], rows, queries[i], brute_force(rows, queries[i]), 1e-9);
                routes += answers[i].at("status") == "optimal";
            }
        }
    }
    CHECK(routes > 1000);
}

TEST_CASE("a query on a wall or without a route is infeasible, and the others are answered") {
    const auto answers = solve(corner, {{{1, 1}, {0, 0}},
                                        {{0, 0}, {1, 1}},
                                        {{1, 1}, {1, 1}},
                                        {{0, 0}, {4, 0}},  //
                                        {{4, 1}, {4, 1}},
                                        {{0, 0}, {2, 2}}});
    for (std::size_t i = 0; i < 4; ++i) CHECK(answers[i].at("status") == "infeasible");
    CHECK(answers[4].at("value") == 0);
    CHECK(answers[5].at("value") == 4);
}

TEST_CASE("a very long route does not overflow") {
    Rows rows(101, std::string(8192, '.'));  // a corridor that winds to and fro
    for (std::size_t y = 1; y < rows.size(); y += 2) {
        rows[y].assign(8192, '@');
        (y % 4 == 1 ? rows[y].back() : rows[y].front()) = '.';
    }
    CHECK(solve(rows, {{{0, 0}, {8191, 100}}}).at(0).at("value") == 51 * 8191 + 100);
}

TEST_CASE("a picture shows the expanded cells and the route") {
    const Rows rows{".....", "@@@@@", "....."};
    const support::Scratch folder;
    const auto finished = run(map_text(rows), scenario_text(rows, {{{0, 0}, {4, 0}}, {{1, 2}, {3, 2}}}),
                              {"--query", "2", "--draw", folder.path("a.svg")});
    CHECK(json::parse(finished.out).at("name") == "2");
    std::ifstream file(folder.path("a.svg"));
    const std::string svg(std::istreambuf_iterator<char>(file), {});
    const auto last_attribute = [&](const std::string& id) {
        const auto end = svg.find("'/>", svg.find("id='" + id));
        const auto begin = svg.rfind('\'', end - 1) + 1;
        return svg.substr(begin, end - begin);
    };
    CHECK(last_attribute("walls") == "M0 1H5v1H0z");
    CHECK(last_attribute("expanded") == "M1 2H3v1H1z");
    CHECK(last_attribute("route") == "1,2 2,2 3,2 ");
}

TEST_CASE("files may be typed in many ways") {
    const std::string map = "A small map\r\nTYPE Octile\r\nWidth 5\r\nHeight 3\r\nMap\r\n...t. \r\n\r\n.@.@.\r\n...@.";
    for (const std::string scenario : {
             "version 1.0\r\n0 my maps/a.map 5 3 0 0 2 2 4.00\r\n\r\n",
             "0,a.map,5,3,0,0,2,2,4",
             "Queries for May 2024\nbucket;map;width;height;x1;y1;x2;y2;length\n0;a.map;5;3;0;0;2;2;4,0\n",
         }) {
        CAPTURE(scenario);
        CHECK(json::parse(run(map, scenario).out).at("value") == 4);
    }
}

TEST_CASE("bad input is refused with its line") {
    using support::check_refused;
    const std::string map = map_text(corner);
    check_refused(run(map_text({"...@.", ".@.@", "...@."}), across), ".map:6: the row is too short");
    check_refused(run(map_text({"...@.", ".@.@..", "...@."}), across), ".map:6: the row is too long");
    check_refused(run(map_text({"...@.", ".#.@.", "...@."}), across), ".map:6: a cell must be one of");
    check_refused(run(map + ".....\n", across), ".map:8: the map has more rows");
    check_refused(run("height 3\nwidth 5\nmap\n.....\n", across), ".map:4: the map ends after 1 of its 3 rows");
    check_refused(run("height 8193\nwidth 5\nmap\n", across), ".map:1: the height must be");
    check_refused(run("height 8192\nwidth 8192\nmap\n.\n", across), ".map:4: the row is too short");
    check_refused(support::run("grid", {"-", "-"}, map), "only one file can be standard input");
    check_refused(run(across, map), ".map: is not a map");
    check_refused(run(map, across + "0 a.map 5 3 0 0 5 2 4\n"), ":3: to lie within the map, goal x must be");
    check_refused(run(map, across + "0 a.map 5 3 0 -1 2 2 4\n"), ":3: to lie within the map, start y must be");
    check_refused(run(map, across + "0 a.map 3 5 0 0 2 2 4\n"), ":3: the query is for a map of 3 by 5");
    check_refused(run(map, across + "0 a.map 5 3 0 0 2\n"), ":3: a query has nine fields");
    check_refused(run(map, "version 1\n"), "has no queries");
    check_refused(run(map, across, {"--query", "2"}), "has no query 2");
    check_refused(run(map, across + across, {"--draw", "a.svg"}), "choose it with --query");
    check_refused(run(map, across, {"--draw", "a.png"}), "must end in .svg");
}
