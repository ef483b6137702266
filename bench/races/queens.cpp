// branch_and_bound in place: the cheapest way to put 15 queens on a board whose squares have prices, 12 times.
// By hand: plain recursion that applies a move, looks at the bound, and undoes it.
#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <iostream>
#include <ramify/search/branch_and_bound.hpp>
#include <random>
#include <string_view>

constexpr int side = 15;

struct Prices {
    std::array<std::array<int, side>, side> of;
    std::array<int, side + 1> least_from;  // the sum of the cheapest square of each row from this one on
};

struct Board {
    using value_type = int;
    using move_type = int;  // the column in the next row
    int row = 0;
    std::uint32_t columns = 0, rising = 0, falling = 0;

    void moves(const Prices& prices, auto&& emit) const {
        if (goal()) return;
        const std::uint32_t attacked = columns | rising >> row | falling >> (side - row);
        for (std::uint32_t free = ~attacked & ((1 << side) - 1); free != 0; free &= free - 1)
            emit(std::countr_zero(free), prices.of[row][std::countr_zero(free)]);
    }
    void toggle(int column) {
        columns ^= 1U << column;
        rising ^= 1U << (column + row);
        falling ^= 1U << (column + side - row);
    }
    void apply(int column) { toggle(column), ++row; }
    void undo(int column) { --row, toggle(column); }
    bool goal() const { return row == side; }
    int bound(const Prices& prices) const { return prices.least_from[row]; }
};

std::uint64_t expanded = 0;

int library(const Prices& prices) {
    const auto found = ramify::branch_and_bound(ramify::problem(Board{}, prices), {.without = {"duplicates"}});
    expanded += found.stats.expanded;
    return *found.value;
}

struct Solver {
    const Prices& prices;
    Board board{};
    int best = INT_MAX;

    void place(int paid) {
        ++expanded;
        board.moves(prices, [&](int column, int price) {
            board.apply(column);
            if (paid + price + board.bound(prices) < best) board.goal() ? void(best = paid + price) : place(paid + price);
            board.undo(column);
        });
    }
};

int hand(const Prices& prices) {
    Solver solver{prices};
    solver.place(0);
    return solver.best;
}

int main(int argc, char** argv) {
    const std::string_view who = argc == 2 ? argv[1] : "";
    if (who != "library" && who != "hand") return std::cerr << "usage: queens library|hand\n", 2;
    std::mt19937 random(11);
    long sum = 0;
    for (int round = 0; round < 12; ++round) {
        Prices prices{};
        for (int row = side - 1; row >= 0; --row) {
            for (int& price : prices.of[row]) price = 1 + random() % 100;
            prices.least_from[row] = prices.least_from[row + 1] + std::ranges::min(prices.of[row]);
        }
        sum += who == "library" ? library(prices) : hand(prices);
    }
    std::clog << "expanded " << expanded << '\n';
    std::cout << sum << '\n';
}
