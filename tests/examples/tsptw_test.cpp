// The tsptw program and its model, against published values and against trying every order.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "support/examples.hpp"
#include "tsptw/input.hpp"
#include "tsptw/model.hpp"

namespace {

using nlohmann::json;
using tsptw::Instance;
using tsptw::Time;

std::vector<int> all_customers(const Instance& instance) {
    std::vector<int> customers(instance.size() - 1);
    std::iota(customers.begin(), customers.end(), 1);
    return customers;
}

/// Empty if the tour misses a window.
std::optional<Time> cost_of(const Instance& instance, std::vector<int> tour) {
    tour.push_back(0);
    Time time = 0;
    Time cost = 0;
    std::size_t place = 0;
    for (const int stop : tour) {
        const auto next = static_cast<std::size_t>(stop);
        cost += instance.travel(place, next);
        time = std::max(time + instance.travel(place, next), instance.windows[next].ready);
        if (time > instance.windows[next].due) return std::nullopt;
        place = next;
    }
    return cost;
}

std::optional<Time> brute_force(const Instance& instance) {
    std::vector<int> tour = all_customers(instance);
    std::optional<Time> best;
    do {
        const auto cost = cost_of(instance, tour);
        if (cost && (!best || cost < best)) best = cost;
    } while (std::ranges::next_permutation(tour).found);
    return best;
}

void check_tour(const Instance& instance, const std::vector<int>& tour, Time cost) {
    REQUIRE(std::ranges::is_permutation(tour, all_customers(instance)));
    CHECK(cost_of(instance, tour) == cost);
}

/// Asymmetric, with free arcs, detours that pay, and windows from tight to loose.
Instance random_instance(std::mt19937_64& random, std::size_t size, Time longest) {
    const auto up_to = [&](Time most) { return static_cast<Time>(random() % static_cast<std::uint64_t>(most + 1)); };
    const Time horizon = longest * static_cast<Time>(size) / 2;
    const Time slack = up_to(2 * horizon);
    Instance instance{tsptw::Square<Time>(size), {}};
    for (std::size_t from = 0; from < size; ++from) {
        for (std::size_t to = 0; to < size; ++to) instance.travel(from, to) = up_to(5) == 0 ? 0 : up_to(longest);
        const Time ready = up_to(horizon);
        instance.windows.push_back({ready, ready + up_to(slack)});
    }
    instance.windows[0].due = horizon + up_to(horizon);
    instance.windows[0].ready = up_to(horizon);
    return instance;
}

std::string text_of(const Instance& instance) {
    std::string text = std::to_string(instance.size());
    for (std::size_t from = 0; from < instance.size(); ++from) {
        text += '\n';
        for (std::size_t to = 0; to < instance.size(); ++to) text += std::to_string(instance.travel(from, to)) + ' ';
    }
    for (const auto& window : instance.windows) {
        text += '\n' + std::to_string(window.ready) + ' ' + std::to_string(window.due);
    }
    return text;
}

/// The best finish that the model offers, by trying all. Counts the states at which the bound or the pruning is wrong.
std::optional<Time> best_finish(const tsptw::Tables& tables, const tsptw::Tour& tour, int& faults) {
    std::optional<Time> best;
    if (tour.goal()) best = 0;
    tour.successors(tables, [&](const tsptw::Tour& next, Time travel, int /*customer*/) {
        const auto rest = best_finish(tables, next, faults);
        if (rest && (!best || travel + *rest < best)) best = travel + *rest;
    });
    if (best && (tour.bound(tables).value_or(*best + 1) > *best ||
                 tables.strands_someone(tour.place, tour.time, tour.unvisited)))
        ++faults;
    return best;
}

json solve(const std::string& text, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), "-");
    return support::run_json("tsptw", arguments, text).at(0);
}

// Customer 2 must come first, although the other way round would cost 3.
const std::string small = "3\n0 1 2.5\n4 0 1\n1 0.25 0\n0 100\n5 20\n0 3\n";

}  // namespace

TEST_CASE("every public instance is proved at its published value") {
    const auto list = support::shared_data("tsptw/expected.tsv");
    if (!list) return;
    const auto rows = support::read_table(*list);
    CHECK(rows.size() == 32);
    for (const auto& row : rows) {
        const std::string file = list->parent_path() / row.at("instance");
        CAPTURE(file);
        const json answer = support::run_json("tsptw", {file}).at(0);
        CHECK(answer.at("name") == row.at("instance"));
        CHECK(answer.at("status") == "optimal");
        CHECK(answer.at("bound") == answer.at("value"));
        const double value = answer.at("value");
        CHECK(std::abs(value - std::stod(row.at("optimal"))) <= 0.01);
        const Instance instance = tsptw::read_instance(common::read_text(file));
        check_tour(instance, answer.at("moves"), std::llround(value * std::pow(10, instance.decimals)));
    }
}

TEST_CASE("small instances get the value that trying every order gives") {
    std::mt19937_64 random(1);
    int feasible = 0;
    for (std::size_t round = 0; round < 3000; ++round) {
        const Time longest = round % 3 == 0 ? 3 : round % 3 == 1 ? 50 : 100'000'000'000;
        const Instance instance = random_instance(random, 2 + round % 7, longest);
        INFO(text_of(instance));
        const auto best = brute_force(instance);
        const tsptw::Tables tables(instance);
        int faults = 0;
        CHECK(best_finish(tables, tsptw::at_the_depot(tables), faults) == best);
        CHECK(faults == 0);
        if (round % 10 == 0) {
            const json answer = solve(text_of(instance));
            REQUIRE(answer.at("status") == (best ? "optimal" : "infeasible"));
            if (best) CHECK(answer.at("value") == *best);
            if (best) check_tour(instance, answer.at("moves"), *best);
        }
        feasible += best.has_value();
    }
    CHECK(feasible > 1000);
    CHECK(feasible < 2700);
}

TEST_CASE("every driver, and every pruning switched off, gives the same value") {
    std::mt19937_64 random(2);
    for (int solved = 0; solved < 3;) {
        const Instance instance = random_instance(random, 7, 50);
        const auto best = brute_force(instance);
        if (!best) continue;
        ++solved;
        for (const char* driver : {"beam", "astar", "dijkstra", "bfs", "branch_and_bound", "ida_star"}) {
            CHECK(solve(text_of(instance), {"--driver", driver}).at("value") == *best);
        }
        for (const char* pruning : {"stranded", "duplicates", "dominance", "bound"}) {
            CHECK(solve(text_of(instance), {"--without", pruning}).at("value") == *best);
        }
    }
}

TEST_CASE("256 places on a line are served in the order of their windows") {
    constexpr std::size_t size = tsptw::max_places;
    Instance instance{tsptw::Square<Time>(size), {}};
    const auto position = [](std::size_t place) { return static_cast<Time>(place * 101 % size); };
    for (std::size_t from = 0; from < size; ++from) {
        for (std::size_t to = 0; to < size; ++to) instance.travel(from, to) = std::abs(position(from) - position(to));
        instance.windows.push_back({position(from), from == 0 ? 1000 : position(from) + 6});
    }
    const json answer = solve(text_of(instance));
    CHECK(answer.at("status") == "optimal");
    CHECK(answer.at("value") == 2 * 255);
    check_tour(instance, answer.at("moves"), 2 * 255);
}

TEST_CASE("a beam that is too narrow claims no proof") {
    std::mt19937_64 random(3);
    Instance instance = random_instance(random, 30, 1000);
    std::ranges::fill(instance.windows, tsptw::Window{0, 100'000});
    const json answer = solve(text_of(instance), {"--driver", "beam", "--width", "1"});
    CHECK(answer.at("status") == "feasible");
    CHECK(answer.at("bound") < answer.at("value"));
}

TEST_CASE("sums of decimals are exact") {
    const json answer = solve("3\n0 0.1 9\n9 0 0.2\n0.4 9 0\n0 0.7\n0 0.1\n0 0.3\n");  // 0.1 + 0.2 > 0.3 as doubles
    CHECK(answer.at("value") == 0.7);
    CHECK(answer.at("moves") == json{1, 2});
}

TEST_CASE("people are shown the gap and the tour") {
    const auto finished = support::run("tsptw", {"-"}, small);
    CHECK(finished.status == 0);
    CHECK(finished.out.starts_with("cost 6.75, bound "));
    CHECK(finished.out.find("\ntour 0 2 1 0\n") != std::string::npos);
    CHECK(finished.out.find("cost 6.75 (optimal") != std::string::npos);
}

TEST_CASE("a file may be typed in many ways") {
    for (const std::string text : {
             "3 0 1 2.5 4 0 1 1 0.25 0 0 100 5 20 0 3",
             "\xef\xbb\xbf"
             "3\r\n\r\n0 1 2.50 \r\n4 0 1\r\n1 .25 0\r\n0 1e2\r\n5 20\r\n0 3.0",
             "Route 66 (2024)\n# places\n3 # with the depot\n0,1,2.5\n4;0;1\n1\t0.25\t0\n0 100\n5 20\n0 3\n# end 5",
         }) {
        CAPTURE(text);
        CHECK(solve(text).at("value") == 6.75);
    }
}

TEST_CASE("neither the diagonal nor the opening of the depot's window matters") {
    CHECK(solve("3\n-1 1 2.5\n4 1e30 1\n1 0.25 0.1234567890123456\n0 100\n5 20\n0 3\n").at("value") == 6.75);
    CHECK(solve("3\n0 1 2.5\n4 0 1\n1 0.25 0\n50 100\n5 20\n0 3\n").at("value") == 6.75);
}

TEST_CASE("bad input is refused with its line") {
    const auto refused = [](const std::string& text, const std::string& cause) {
        support::check_refused(support::run("tsptw", {"-"}, text), cause);
    };
    refused("2\n0 1\n1 0\n0 9\n0\n", ":5: too few numbers");
    refused(small + "7\n", ":8: too many numbers");
    refused("2\n0 1\n1 0\n0 9\n5 4\n", ":5: the window of place 1 closes at 4, before it opens at 5");
    refused("2\n0 -1\n1 0\n0 9\n0 9\n", ":2: \"-1\" is negative");
    refused("2\n0 1\nnan 0\n0 9\n0 9\n", ":3: \"nan\" is not a number");
    refused("2\n0 1.4142135623730951\n1 0\n0 9\n0 9\n", ":2: \"1.4142135623730951\" has more than 12 digits");
    refused("2\n0 0.000001\n1 0\n0 9000000\n0 9\n", ":4: \"9000000\" has more than 12 digits");
    refused("257\n", ":1: the number of places must be a whole number from 2 to 256");
    refused("# nothing\n", "does not begin with the number of places");
}
