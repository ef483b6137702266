// Instantiates everything, since including a template shows little of what a compiler makes of it.
#include <iostream>
#include <ramify/ramify.hpp>
#include <string_view>
#include <tuple>

namespace {

/// From 1 to 10, by adding one or doubling: 1, 2, 4, 5, 10.
struct Counter {
    using value_type = int;
    using move_type = char;

    int number = 1;

    void successors(auto&& emit) const {
        if (number >= 10) return;
        emit(Counter{number + 1}, 1, '+');
        emit(Counter{number * 2}, 1, '*');
    }
    void predecessors(auto&& emit) const {
        if (number > 1 && number <= 10) emit(Counter{number - 1}, 1, '+');
        if (number % 2 == 0 && number < 20) emit(Counter{number / 2}, 1, '*');
    }
    int key() const { return number; }
    int bound() const { return number == 10 ? 0 : 1; }

    static auto prunings() {
        return std::tuple{ramify::drop_state("too-far", ramify::exact, [](const Counter& c) { return c.number > 10; })};
    }
};

int failures = 0;

void check(std::string_view what, bool holds) {
    if (holds) return;
    std::cerr << what << " is wrong\n";
    ++failures;
}

void solve(const auto& problem, auto... drivers) { (check(drivers.name, drivers(problem).value == 4), ...); }

}  // namespace

int main() {
    const auto problem = ramify::problem(Counter{}).targets({Counter{10}});
    solve(problem, ramify::bfs, ramify::dijkstra, ramify::astar, ramify::bidirectional, ramify::branch_and_bound,
          ramify::ida_star, ramify::beam, ramify::anytime_beam, ramify::all_paths);
    check("k_best", ramify::k_best(problem, 3).lines.size() == 3);
    check("explore", ramify::explore(problem).table.size() == 14);
    check("explore with a rule", ramify::explore(problem, {.with = {"too-far"}}).table.size() == 10);
    check("ablate", !ramify::ablate(ramify::astar, problem).rows.empty());
    check("draw", ramify::draw(problem).starts_with("digraph"));
    const auto complaints = ramify::audit(problem).complaints();
    check("audit: " + complaints, complaints.empty());
    return failures;
}
