// Layered DP with two resources: the cheapest way through 28 layers of 40 towns on limited fuel and in limited time.
// By hand: a list of labels for each town, sorted by cost and swept against a staircase of fuel and time.
#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <iostream>
#include <ramify/search/bfs.hpp>
#include <random>
#include <string_view>
#include <tuple>
#include <vector>

constexpr int layers = 28, towns = 40, allowance = layers * 480;

struct Road {
    int to, toll, fuel, time;
};
using Roads = std::vector<std::array<Road, 4>>;  // from each town, to the next layer

struct Truck {
    using value_type = int;
    int town = 0, fuel = allowance, time = allowance;

    void successors(const Roads& roads, auto&& emit) const {
        if (goal()) return;
        for (const Road& road : roads[town])
            if (road.fuel <= fuel && road.time <= time)
                emit(Truck{road.to, fuel - road.fuel, time - road.time}, road.toll);
    }
    bool goal() const { return town >= layers * towns; }
    int key() const { return town; }
    auto resource() const { return std::pair{fuel, time}; }
};

int library(const Roads& roads) {
    const auto found = ramify::bfs(ramify::problem(Truck{}, roads));
    std::clog << "expanded " << found.stats.expanded << '\n';
    return found.value.value_or(INT_MAX);
}

int hand(const Roads& roads) {
    struct Label {
        int paid, fuel, time;
    };
    const auto before = [](Label a, Label b) {
        return std::tie(a.paid, b.fuel, b.time) < std::tie(b.paid, a.fuel, a.time);
    };
    std::array<std::vector<Label>, towns> layer, next;
    std::vector<Label> kept;  // the most time for each amount of fuel, by falling fuel
    layer[0].push_back({0, allowance, allowance});
    int best = INT_MAX;
    std::uint64_t expanded = 0;
    for (int first = 0; first < layers * towns; first += towns, layer.swap(next)) {
        for (int town = 0; town < towns; layer[town++].clear(), kept.clear()) {
            std::stable_sort(layer[town].begin(), layer[town].end(), before);  // merges: they come in sorted runs
            for (const Label label : layer[town]) {
                const auto less =
                    std::partition_point(kept.begin(), kept.end(), [&](Label k) { return k.fuel >= label.fuel; });
                if (less != kept.begin() && less[-1].time >= label.time) continue;
                const auto better = std::find_if(less, kept.end(), [&](Label k) { return k.time > label.time; });
                kept.insert(kept.erase(less, better), label);
                ++expanded;
                Truck{first + town, label.fuel, label.time}.successors(roads, [&](Truck truck, int toll) {
                    if (truck.goal()) {
                        best = std::min(best, label.paid + toll);
                    } else {
                        next[truck.town - first - towns].push_back({label.paid + toll, truck.fuel, truck.time});
                    }
                });
            }
        }
    }
    std::clog << "expanded " << expanded << '\n';
    return best;
}

int main(int argc, char** argv) {
    const std::string_view side = argc == 2 ? argv[1] : "";
    if (side != "library" && side != "hand") return std::cerr << "usage: cargo library|hand\n", 2;
    std::mt19937 random(14);
    const auto roll = [&](int below) { return static_cast<int>(random() % below); };
    Roads roads(layers * towns);
    for (int town = 0; town < layers * towns; ++town) {
        for (Road& road : roads[town]) {
            const int fuel = 1 + roll(1000), time = 1 + roll(1000);
            road = {(town / towns + 1) * towns + roll(towns), 2000 - fuel - time + roll(600), fuel, time};
        }
    }
    std::cout << (side == "library" ? library(roads) : hand(roads)) << '\n';
}
