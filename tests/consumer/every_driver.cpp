// Instantiates everything, since including a template shows little of what a compiler makes of it.
#include <chrono>
#include <cstdio>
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

    void successors(auto&& out) const {
        if (number >= 10) return;
        out(Counter{number + 1}, 1, '+');
        out(Counter{number * 2}, 1, '*');
    }
    void predecessors(auto&& out) const {
        if (number > 1 && number <= 10) out(Counter{number - 1}, 1, '+');
        if (number % 2 == 0 && number < 20) out(Counter{number / 2}, 1, '*');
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

// Two saves, of which the second replaces the first, and a new search that goes on from there.
void resume(const auto& problem) {
    const ramify::checkpoint file{"every_driver.ckpt", std::chrono::minutes(1), "counter"};
    std::remove(file.file.c_str());
    for (int run = 0; run < 2; ++run) {
        const auto saved = ramify::astar(problem, {.node_limit = 1, .checkpoint = file});
        check("saving: " + saved.stats.checkpoint_error, !saved && saved.stats.checkpoint_error.empty());
    }
    check("the saved work", ramify::astar(problem, {.node_limit = 0, .checkpoint = file}).stats.expanded == 2);
    check("resuming", ramify::astar(problem, {.checkpoint = file}).value == 4);
    std::remove(file.file.c_str());
}

void keep_to_limits(const auto& problem) {
    const auto endless = problem.successors([](const Counter& c, auto&& out) { out(Counter{c.number - 1}, 1, '-'); });
    check("a memory limit", ramify::astar(endless, {.memory_limit = 1 << 20}).stopped == ramify::stopped::memory_limit);
    check("threads", ramify::beam(problem, {.threads = 0}).value == 4);
#ifdef __cpp_lib_jthread
    const std::stop_source source;
    static_cast<void>(std::stop_source(source).request_stop());
    const auto token = source.get_token();
#else
    struct Token {
        static bool stop_requested() { return true; }
    };
    const Token token{};
#endif
    check("a token", ramify::astar(endless, {.stop = token}).stopped == ramify::stopped::cancelled);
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
    check("compare", ramify::compare(problem, {{"astar", ramify::astar}}).rows.size() == 1);
    check("suggest", ramify::suggest(problem).proved);
    resume(problem);
    keep_to_limits(problem);
    const auto complaints = ramify::audit(problem).complaints();
    check("audit: " + complaints, complaints.empty());
    return failures;
}
