// ida_star with cheap expansions: sort 550 random stacks of 28 pancakes, under the gap heuristic.
// By hand: plain recursion, which looks at a flip's gaps before it makes the flip.
#include <algorithm>
#include <array>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <ramify/search/ida_star.hpp>
#include <random>
#include <string_view>

constexpr int count = 28;

struct Stack {
    using move_type = int;                      // how many to flip
    std::array<std::uint8_t, count + 1> sizes;  // from the top; the last is the plate
    std::uint8_t gaps;

    static bool gap(int a, int b) { return std::abs(a - b) > 1; }
    int gaps_after(int flip) const { return gaps - gap(sizes[flip - 1], sizes[flip]) + gap(sizes[0], sizes[flip]); }
    Stack flipped(int flip) const {
        Stack next{sizes, std::uint8_t(gaps_after(flip))};
        std::reverse(next.sizes.begin(), next.sizes.begin() + flip);
        return next;
    }

    void successors(auto&& emit) const {
        for (int flip = 2; flip <= count; ++flip)
            if (emit.wants(flip)) emit(flipped(flip), flip);
    }
    bool goal() const { return gaps == 0; }
    int bound() const { return gaps; }
    int bound_after(int flip) const { return gaps_after(flip); }

    static auto prunings() {
        return std::tuple{ramify::skip_move("never-undo", ramify::exact,
                                            [](int last, const Stack&, int flip) { return flip == last; })};
    }
};

std::uint64_t expanded = 0;

int library(const Stack& start) {
    const auto found = ramify::ida_star(start);
    expanded += found.stats.expanded;
    return *found.value;
}

bool sorts_within(const Stack& stack, int flips, int last) {
    if (stack.goal()) return true;
    ++expanded;
    for (int flip = 2; flip <= count; ++flip) {
        if (flip == last || stack.gaps_after(flip) >= flips) continue;
        if (sorts_within(stack.flipped(flip), flips - 1, flip)) return true;
    }
    return false;
}

int hand(const Stack& start) {
    int flips = start.bound();
    while (!sorts_within(start, flips, 0)) ++flips;
    return flips;
}

int main(int argc, char** argv) {
    const std::string_view side = argc == 2 ? argv[1] : "";
    if (side != "library" && side != "hand") return std::cerr << "usage: pancakes library|hand\n", 2;
    std::mt19937 random(4);
    long sum = 0;
    for (int round = 0; round < 550; ++round) {
        Stack start{};
        std::iota(start.sizes.begin(), start.sizes.end(), 0);
        for (int i = 1; i < count; ++i) std::swap(start.sizes[i], start.sizes[random() % (i + 1)]);
        for (int i = 0; i < count; ++i) start.gaps += Stack::gap(start.sizes[i], start.sizes[i + 1]);
        sum += side == "library" ? library(start) : hand(start);
    }
    std::clog << "expanded " << expanded << '\n';
    std::cout << sum << '\n';
}
