// The program that laboratory.md goes through. It writes two charts into the current folder.
#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <ramify/ramify.hpp>
#include <random>

enum Mineral { ore, clay, obsidian, geode, none };
using Blueprint = std::array<std::array<int, 3>, 4>;  // each robot's price in ore, clay and obsidian

struct Factory {
    using value_type = int;  // geodes
    using move_type = int;   // the robot to build in this minute, or none
    static constexpr auto sense = ramify::maximise;

    int left = 24;  // minutes
    std::array<int, 4> stock{};
    std::array<int, 4> robots{1, 0, 0, 0};

    void successors(const Blueprint& prices, auto&& emit) const {
        if (left == 0) return;
        Factory waited = *this;
        --waited.left;
        for (int m = ore; m <= geode; ++m) waited.stock[m] += robots[m];
        for (int robot = geode; robot >= ore; --robot) {
            if (!std::equal(prices[robot].begin(), prices[robot].end(), stock.begin(), std::less_equal{})) continue;
            Factory built = waited;
            for (int m = ore; m < geode; ++m) built.stock[m] -= prices[robot][m];
            ++built.robots[robot];
            emit(built, robots[geode], robot);
        }
        emit(waited, robots[geode], none);
    }
    bool goal() const { return left == 0; }
    int bound() const { return robots[geode] * left + left * (left - 1) / 2; }
};

// What suggest proposes, with the members' own names, and two rules that are yet to be judged.
auto improved(int minutes, Blueprint prices) {
    const auto enough_robots = [](const Blueprint& b, const Factory& f, int robot) {
        return robot < geode &&
               std::ranges::all_of(b, [&](const auto& price) { return f.robots[robot] >= price[robot]; });
    };
    const auto builds_geode_robot = [](const Factory&, int robot) { return robot == geode; };
    return ramify::problem(Factory{minutes}, std::move(prices))
        .key([](const Factory& f) { return std::tuple{f.left, f.robots}; })
        .resource([](const Factory& f) { return std::tuple{f.stock[ore], f.stock[clay], f.stock[obsidian]}; })
        .prunings(ramify::skip_move("robot-cap", ramify::exact, enough_robots),
                  ramify::force_move("geode-first", ramify::heuristic, builds_geode_robot));
}

int main() {
    const Blueprint prices{{{2, 0, 0}, {3, 0, 0}, {3, 8, 0}, {3, 0, 12}}};
    std::cout << ramify::suggest(ramify::problem(Factory{}, prices));
    // prints: ... The key can leave out field 4 ... More is better in field 1 ... Paste into the state: ...

    const auto generated = [](std::uint64_t seed) {
        std::minstd_rand random(static_cast<unsigned>(seed));
        const auto price = [&] { return 1 + static_cast<int>(random() / 7 % 3); };
        const Blueprint cheap{{{price(), 0, 0}, {price(), 0, 0}, {price(), price(), 0}, {price(), 0, price()}}};
        return improved(6 + static_cast<int>(seed % 10), cheap);
    };
    std::cout << ramify::audit(generated, {.work = 1'000'000}) << '\n';  // prints: no finding in ...
    std::cout << ramify::audit(generated, {.work = 1'000'000}, {.with = {"geode-first"}}) << '\n';
    // prints: geode-first leaves ...

    const auto measured = ramify::ablate(ramify::astar, improved(24, prices), {.node_limit = 100'000});
    std::cout << measured;
    std::ofstream("ablation.svg") << measured.svg();

    const auto raced = ramify::compare(improved(32, prices),
                                       {{"anytime_beam", ramify::anytime_beam},
                                        {"beam of 100", ramify::beam, {.width = 100}},
                                        {"branch_and_bound", ramify::branch_and_bound}},
                                       {.node_limit = 300'000});
    std::ofstream("anytime.svg") << raced.anytime_svg();

    const auto best = ramify::astar(improved(24, prices));
    std::cout << *best.value << " geodes, " << best.status << '\n';  // prints: 12 geodes, optimal
}
