// The program that tutorial.md builds, step by step.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <ramify/ramify.hpp>
#include <vector>

struct Stack {
    using move_type = int;   // how many pancakes to flip
    std::vector<int> sizes;  // 1 to n, from the top

    void successors(auto&& emit) const {
        for (int n = 2; n <= std::ssize(sizes); ++n) {
            Stack next = *this;
            std::reverse(next.sizes.begin(), next.sizes.begin() + n);
            emit(next, n);
        }
    }
    bool goal() const { return std::ranges::is_sorted(sizes); }

    bool gap_under(int n) const {
        const int below = n < std::ssize(sizes) ? sizes[n] : n + 1;  // the plate is the largest of all
        return std::abs(sizes[n - 1] - below) > 1;
    }
    int bound() const {
        int gaps = 0;
        for (int n = 1; n <= std::ssize(sizes); ++n) gaps += gap_under(n);
        return gaps;
    }

    static auto prunings() {
        const auto lifts_settled = [](const Stack& s, int n) {
            while (n <= std::ssize(s.sizes) && s.sizes[n - 1] == n) ++n;
            return n > std::ssize(s.sizes);
        };
        const auto parts_neighbours = [](const Stack& s, int n) { return !s.gap_under(n); };
        return std::tuple{ramify::skip_move("leave-settled", ramify::exact, lifts_settled),
                          ramify::skip_move("only-gaps", ramify::heuristic, parts_neighbours)};
    }
};

int main() {
    const Stack stack{{2, 7, 3, 1, 5, 4, 6}};
    const auto found = ramify::bfs(stack);
    std::cout << *found.value << " flips, " << found.status << '\n';  // prints: 7 flips, optimal
    for (const int n : found.moves) std::cout << n << ' ';            // prints: 2 7 6 2 4 5 4

    const auto guided = ramify::astar(stack);
    std::cout << '\n' << guided.stats.expanded << " expanded\n";  // prints: 14 expanded

    std::cout << ramify::audit(stack) << '\n';
    // prints: proved: no finding in all 5,040 reachable states
    std::cout << ramify::audit(stack, {.with = {"only-gaps"}}) << '\n';
    // prints: only-gaps leaves 8 here; 7 is possible
    // prints:   here:   2 7 6 2
    // prints:   then:   4 5 4

    std::cout << ramify::ablate(ramify::astar, stack);
    // prints: prunings               expanded     x ... changed ...
    // prints: default                      14  1.00 ...       0 ...
    // prints: without leave-settled        14  1.00 ...       0 ...
    // prints: with only-gaps               63  4.50 ...       1 ...
    // prints: without duplicates           15  1.07 ...       0 ...
    // prints: without bound                14  1.00 ...       0 ...

    Stack tall{};
    for (int size = 3; tall.sizes.size() < 52; size = size * 3 % 53) tall.sizes.push_back(size);
    const auto report = [](const auto& better) { std::cout << *better.value << " >= " << *better.bound << '\n'; };
    const auto best = ramify::anytime_beam(tall, {.time_limit = std::chrono::seconds(2)}, report);
    // prints: 77 >= 50
    // prints: ...
    std::cout << "in the end " << best.status << '\n';  // prints: in the end ...
}
