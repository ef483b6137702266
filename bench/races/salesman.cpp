// bfs with valued edges and rank(): the shortest path through 20 towns, by the recurrence of Held and Karp.
// By hand: an array of lengths, filled in order of rank.
#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <iostream>
#include <ramify/search/bfs.hpp>
#include <random>
#include <string_view>
#include <vector>

constexpr int towns = 20;
using Distances = std::array<std::array<int, towns>, towns>;

struct Route {
    using value_type = int;
    std::uint32_t visited = 1, at = 0;

    void successors(const Distances& distances, auto&& emit) const {
        for (std::uint32_t left = ~visited & ((1 << towns) - 1); left != 0; left &= left - 1) {
            const std::uint32_t town = std::countr_zero(left);
            emit(Route{visited | 1U << town, town}, distances[at][town]);
        }
    }
    bool goal() const { return visited == (1 << towns) - 1; }
    std::size_t rank() const { return (visited >> 1) * towns + at; }
    static std::size_t ranks() { return (1 << (towns - 1)) * towns; }
};

int library(const Distances& distances) {
    const auto found = ramify::bfs(ramify::problem(Route{}, distances));
    std::clog << "expanded " << found.stats.expanded << '\n';
    return *found.value;
}

int hand(const Distances& distances) {
    std::vector<int> least(Route::ranks(), INT_MAX);
    least[0] = 0;
    int best = INT_MAX;
    std::uint64_t expanded = 0;
    for (std::uint32_t rank = 0; rank < least.size(); ++rank) {
        if (least[rank] == INT_MAX) continue;
        const Route route{rank / towns << 1 | 1, rank % towns};
        if (route.goal()) best = std::min(best, least[rank]);
        ++expanded;
        route.successors(distances, [&](Route next, int length) {
            least[next.rank()] = std::min(least[next.rank()], least[rank] + length);
        });
    }
    std::clog << "expanded " << expanded << '\n';
    return best;
}

int main(int argc, char** argv) {
    const std::string_view who = argc == 2 ? argv[1] : "";
    if (who != "library" && who != "hand") return std::cerr << "usage: salesman library|hand\n", 2;
    std::mt19937 random(12);
    Distances distances;
    for (auto& from : distances) {
        for (int& length : from) length = 1 + random() % 1000;
    }
    std::cout << (who == "library" ? library(distances) : hand(distances)) << '\n';
}
