// The programs of docs/recipes.md print what they promise, and agree with plain solvers that do without the library.
#include <doctest/doctest.h>
#include <fstream>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <iostream>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "recipes.hpp"  // made by ../manual.cmake: each program in a namespace, with run() for main()
#include "support/process.hpp"

namespace {

using Words = std::vector<std::string>;

// With one space between words.
std::string output_of(void (*program)()) {
    struct Capture {
        std::ostringstream text;
        std::streambuf* usual = std::cout.rdbuf(text.rdbuf());
        ~Capture() { std::cout.rdbuf(usual); }
    } capture;
    program();
    std::istringstream in(capture.text.str());
    std::string output;
    for (std::string word; in >> word;) output += (output.empty() ? "" : " ") + word;
    return output;
}

struct Dice {
    std::minstd_rand random;
    int operator()(int sides) { return static_cast<int>(random() % sides); }
};

// Dijkstra's algorithm. `edges(state, relax)` calls relax(next, value).
template <class Value, class State>
std::map<State, Value> distances(const std::vector<State>& starts, auto edges) {
    std::map<State, Value> settled;
    std::set<std::pair<Value, State>> open;
    for (const State& start : starts) open.insert({Value{}, start});
    while (!open.empty()) {
        const auto nearest = open.extract(open.begin()).value();
        if (!settled.emplace(nearest.second, nearest.first).second) continue;
        edges(nearest.second, [&](const State& next, Value edge) { open.insert({nearest.first + edge, next}); });
    }
    return settled;
}

// A pose is on a best path if its distances from the start and to the end add up to the least.
std::size_t best_cells(const maze::Maze& cells, int end) {
    using Pose = std::array<int, 3>;  // x, y and quarter turns from east
    const auto walk = [&](const std::vector<Pose>& starts, int way) {
        return distances<int>(starts, [&](const Pose& pose, auto relax) {
            const auto [x, y, turn] = pose;
            const Pose ahead{x + way * std::array{1, 0, -1, 0}[turn], y + way * std::array{0, 1, 0, -1}[turn], turn};
            if (cells[ahead[1]][ahead[0]] != '#') relax(ahead, 1);
            for (const int by : {1, 3}) relax({x, y, (turn + by) % 4}, 1000);
        });
    };
    const auto out = walk({{1, 1, 0}}, 1);
    const auto back = walk({{end, end, 0}, {end, end, 1}, {end, end, 2}, {end, end, 3}}, -1);
    std::set<std::pair<int, int>> best;
    for (const auto& [pose, value] : out)
        if (back.contains(pose) && value + back.at(pose) == back.at({1, 1, 0})) best.insert({pose[0], pose[1]});
    return best.size();
}

// Lengthens every ladder until some have arrived.
std::set<Words> shortest_ladders(std::set<std::string> unused, const std::string& from, const std::string& to) {
    std::set<Words> ladders{{from}};
    while (!ladders.empty()) {
        for (const Words& ladder : ladders) unused.erase(ladder.back());
        if (!unused.contains(to)) break;
        for (const Words& ladder : std::exchange(ladders, {})) {
            for (const std::string& word : unused) {
                int differences = 0;
                for (std::size_t i = 0; i < word.size(); ++i) differences += word[i] != ladder.back()[i];
                Words longer = ladder;
                longer.push_back(word);
                if (differences == 1) ladders.insert(longer);
            }
        }
    }
    std::erase_if(ladders, [&](const Words& ladder) { return ladder.back() != to; });
    return ladders;
}

// One step at a time, on a picture of the boxes. A push costs 1000 more than a step; -1 if there is no way.
int pushes_and_steps(const sokoban::Level& level) {
    using Position = std::pair<int, std::string>;
    Position start{level.cells.find('@'), ""};
    std::string solved;
    for (const char cell : level.cells) {
        start.second += cell == '#' ? '#' : cell == '$' || cell == '*' ? '$' : ' ';
        solved += cell == '#' ? '#' : cell == '.' || cell == '*' ? '$' : ' ';
    }
    const auto step = [&](const Position& from, auto relax) {
        for (const int way : {-1, 1, -level.width, level.width}) {
            const int to = from.first + way;
            std::string picture = from.second;
            if (picture[to] == ' ') relax({to, picture}, 1);
            if (picture[to] != '$' || picture[to + way] != ' ') continue;
            std::swap(picture[to], picture[to + way]);
            relax({to, picture}, 1001);
        }
    };
    int least = -1;
    for (const auto& [position, value] : distances<int, Position>({start}, step))
        if (position.second == solved && (least < 0 || value < least)) least = value;
    return least;
}

long best_packing(const std::vector<knapsack::Item>& items, long capacity) {
    std::vector<long> best(capacity + 1);
    for (const auto& [weight, worth] : items)
        for (long room = capacity; room >= weight; --room)
            best[room] = std::max(best[room], best[room - weight] + worth);
    return best.back();
}

int least_tardiness(const std::vector<windows::Job>& jobs) {
    std::vector<int> least(1U << jobs.size(), INT_MAX), end(least.size());
    least[0] = 0;
    for (unsigned done = 0; done < least.size(); ++done) {
        for (unsigned j = 0; j < jobs.size(); ++j) {
            const unsigned next = done | 1U << j;
            if (next == done) continue;
            end[next] = end[done] + jobs[j].length;
            least[next] = std::min(least[next], least[done] + jobs[j].weight * std::max(0, end[next] - jobs[j].due));
        }
    }
    return least.back();
}

// The least of value(order) over all orders of so many things.
int least_over_orders(std::size_t count, auto value) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    int least = INT_MAX;
    do {
        least = std::min(least, value(order));
    } while (std::ranges::next_permutation(order).found);
    return least;
}

int stations_in_order(const std::vector<line_balancing::Task>& tasks, const std::vector<std::size_t>& order) {
    line_balancing::Set done;
    int stations = 0, idle = 0;
    for (const std::size_t i : order) {
        if ((tasks[i].after & ~done).any()) return INT_MAX;
        if (tasks[i].time > idle) ++stations, idle = line_balancing::cycle;
        idle -= tasks[i].time;
        done.set(i);
    }
    return stations;
}

int stacks_in_order(const std::vector<open_stacks::Set>& products, const std::vector<std::size_t>& order) {
    std::size_t most = 0;
    for (std::size_t now = 0; now < order.size(); ++now) {
        open_stacks::Set begun, unfinished;
        for (std::size_t i = 0; i <= now; ++i) begun |= products[order[i]];
        for (std::size_t i = now; i < order.size(); ++i) unfinished |= products[order[i]];
        most = std::max(most, (begun & unfinished).count());
    }
    return static_cast<int>(most);
}

// What a route collects, or -1 if it leaves the board.
int collected(contest::Board board, const std::string& route) {
    int x = 0, y = 0, coins = 0;
    for (const char move : route) {
        x += (move == 'R') - (move == 'L');
        y += (move == 'D') - (move == 'U');
        if (std::min(x, y) < 0 || std::max(x, y) >= contest::side) return -1;
        coins += std::exchange(board.coins[y * contest::side + x], 0);
    }
    return coins;
}

int most_coins(const contest::Board& board, const std::string& route, std::size_t turns) {
    int most = collected(board, route);
    if (most < 0 || route.size() == turns) return most;
    for (const char move : {'L', 'R', 'U', 'D'}) most = std::max(most, most_coins(board, route + move, turns));
    return most;
}

}  // namespace

TEST_CASE("maze") {
    CHECK(output_of(maze::run) == maze::prints);
    Dice roll;
    for (const int side : {5, 7, 9, 11, 13, 15, 17, 19, 21, 61}) {
        maze::Maze cells(side, std::string(side, '#'));
        for (int y = 1; y < side - 1; ++y)
            for (int x = 1; x < side - 1; ++x) cells[y][x] = x % 2 + y % 2 > (roll(5) == 0) ? '.' : '#';
        cells[side - 2][side - 2] = 'E';
        CHECK(maze::cells_on_best_paths(cells, {1, 1}) == best_cells(cells, side - 2));
    }
}

TEST_CASE("word ladders") {
    CHECK(output_of(word_ladders::run) == word_ladders::prints);
    Dice roll;
    for (std::size_t size = 30; size < 130; size += 10) {
        std::set<std::string> words{"aaaa", "dddd"};
        while (words.size() < size) words.insert({"abcd"[roll(4)], "abcd"[roll(4)], "abcd"[roll(4)], "abcd"[roll(4)]});
        const auto best = word_ladders::ladders(words, "aaaa", "dddd");
        std::set<Words> found;
        for (const auto& line : best.lines) CHECK(found.insert(line.path).second);
        CHECK(found == shortest_ladders(words, "aaaa", "dddd"));
    }
}

TEST_CASE("counting") {
    CHECK(output_of(counting::run) == counting::prints);
    const counting::Coins coins{7, 2, 5, 11};
    std::vector<std::uint64_t> ways(60);
    ways[0] = 1;
    for (const int coin : coins)
        for (std::size_t amount = coin; amount < ways.size(); ++amount) ways[amount] += ways[amount - coin];
    for (int amount = 0; amount < std::ssize(ways); ++amount) CHECK(counting::ways(amount, coins) == ways[amount]);
}

TEST_CASE("sokoban") {
    CHECK(output_of(sokoban::run) == sokoban::prints);
    Dice roll;
    int solvable = 0;
    for (int round = 0; round < 30; ++round) {
        sokoban::Level level{7, "########     ##     ##     ##     ########"};
        for (const char thing : std::string("$$..@#")) {
            int at = 0;
            while (level.cells[at] != ' ') at = thing == '$' ? 16 + 7 * roll(2) + roll(3) : roll(42);
            level.cells[at] = thing;
        }
        const auto best = sokoban::solve(level);
        CHECK((best ? 1000 * best.value->first + best.value->second : -1) == pushes_and_steps(level));
        solvable += best.status == ramify::status::optimal;
    }
    CHECK(solvable >= 10);
}

TEST_CASE("knapsack") {
    CHECK(output_of(knapsack::run) == knapsack::prints);
    Dice roll;
    for (const int size : {0, 1, 2, 5, 20, 100, 300}) {
        for (const int tie : {0, 1}) {  // worth that follows weight is the hard kind
            std::vector<knapsack::Item> items(size);
            for (auto& [weight, worth] : items) weight = 1 + roll(100), worth = tie * 10 * weight + roll(100);
            CHECK(knapsack::most_worth(items, 20L * size + 1) == best_packing(items, 20L * size + 1));
        }
    }
}

TEST_CASE("line balancing") {
    CHECK(output_of(line_balancing::run) == line_balancing::prints);
    Dice roll;
    for (int round = 0; round < 20; ++round) {
        std::vector<line_balancing::Task> tasks(7);
        for (std::size_t i = 0; i < tasks.size(); ++i) tasks[i] = {200 + roll(600), roll(1 << i) & roll(1 << i)};
        const auto stations = [&](const auto& order) { return stations_in_order(tasks, order); };
        CHECK(line_balancing::balance(tasks).value == least_over_orders(tasks.size(), stations));
    }
}

TEST_CASE("open stacks") {
    CHECK(output_of(open_stacks::run) == open_stacks::prints);
    Dice roll;
    for (int round = 0; round < 20; ++round) {
        std::vector<open_stacks::Set> products(6);
        for (open_stacks::Set& product : products) product = roll(1024) & roll(1024);
        const auto stacks = [&](const auto& order) { return stacks_in_order(products, order); };
        const auto best = open_stacks::fewest_stacks(products, 10, [](const auto& /*better*/) {});
        CHECK(best.value == static_cast<std::size_t>(least_over_orders(products.size(), stacks)));
    }
}

TEST_CASE("open stacks: the public instances") {
    const auto folder = support::find_shared_data("open_stacks");
    if (!folder) return void(std::cout << "SKIPPED: the open stacks instances, which are in ../shared/data\n");
    std::ifstream list(*folder / "expected.tsv");
    list.ignore(100, '\n');
    std::string name;
    int proved = 0;
    for (std::size_t fewest = 0; list >> name >> fewest;) {
        INFO(name);
        std::ifstream file(*folder / name);
        std::string digits(std::istreambuf_iterator<char>(file), {});
        std::ranges::replace_if(digits, [](char c) { return c < '0' || c > '9'; }, ' ');
        std::istringstream in(digits);
        std::size_t customers = 0, count = 0;
        in >> customers >> count;
        std::vector<open_stacks::Set> products(count);
        for (std::size_t i = 0, wanted = 0; in >> wanted; ++i) products[i % count][i / count] = wanted == 1;
        const auto best = open_stacks::fewest_stacks(products, customers, [](const auto& /*better*/) {});
        CHECK(best.value == fewest);
        proved += best.status == ramify::status::optimal;
    }
    CHECK(proved == 48);
}

TEST_CASE("windows") {
    Dice roll;
    for (int size = 1; size <= 12; ++size) {
        std::vector<windows::Job> jobs(size);
        for (windows::Job& job : jobs) job = {1 + roll(40), 1 + roll(10), roll(15 * size)};
        const int least = least_tardiness(jobs);
        CHECK(windows::improve(jobs, std::chrono::milliseconds(1)) >= least);
        CHECK(least_tardiness(jobs) == least);  // they are still the same jobs
        windows::reorder(jobs, 0, jobs.size(), 1000);
        CHECK(windows::nothing_placed(jobs).estimate(jobs) == least);
    }
    CHECK(std::stoi(output_of(windows::run)) > 0);
}

TEST_CASE("game planner") {
    using game_planner::Goods;
    CHECK(output_of(game_planner::run) == game_planner::prints);
    game_planner::Character smith;
    for (const Goods& wanted : {Goods{0, 0, 0, 0, 1, 2}, Goods{9}, Goods{}, Goods{1, 1, 1, 1, 1, 1}}) {
        smith.want(wanted);
        while (!smith.think()) continue;
        CHECK(smith.plan == ramify::astar(game_planner::Needs{.wants = wanted}).moves);  // pauses change nothing
        Goods has{};
        for (const game_planner::Action* action : smith.plan) {
            for (std::size_t i = 0; i < has.size(); ++i) {
                REQUIRE(has[i] >= action->takes[i]);
                has[i] += action->gives[i] - action->takes[i];
            }
        }
        for (std::size_t i = 0; i < has.size(); ++i) CHECK(has[i] >= wanted[i]);
    }
}

TEST_CASE("contest") {
    Dice roll;
    contest::Board board;
    for (int& coins : board.coins) coins = roll(100);      // as the program does
    CHECK(collected(board, output_of(contest::run)) > 0);  // how much depends on the machine

    const auto whole = ramify::beam(board, {.width = 20, .depth = 2500});
    CHECK(whole.moves.size() == 2500);
    CHECK(whole.value == collected(board, {whole.moves.begin(), whole.moves.end()}));
    CHECK(ramify::beam(board, {.width = 100'000, .depth = 8}).value == most_coins(board, "", 8));
}
