// explore as a table to look things up in: how many switches each pattern of 23 lamps is from darkness, and then ten
// million look-ups. By hand: an array of bytes and a queue.
#include <array>
#include <cstdint>
#include <iostream>
#include <ramify/search/explore.hpp>
#include <random>
#include <string_view>
#include <vector>

constexpr int count = 23, queries = 10'000'000;
using Switches = std::array<std::uint32_t, 12>;  // the lamps that each one toggles, before the row is turned by one

struct Lamps {
    std::uint32_t lit = 0;

    void successors(const Switches& switches, auto&& emit) const {
        for (const std::uint32_t toggled : switches) {
            const std::uint32_t next = lit ^ toggled;
            emit(Lamps{(next << 1 | next >> (count - 1)) & ((1 << count) - 1)});
        }
    }
    std::size_t rank() const { return lit; }
    static std::size_t ranks() { return 1 << count; }
};

long sum_of(auto distance) {
    long sum = 0;
    for (std::uint32_t i = 0; i < queries; ++i) sum += distance(Lamps{i * 2654435761U >> (32 - count)});
    return sum;
}

long library(const Switches& switches) {
    const auto found = ramify::explore(ramify::problem(Lamps{}, switches), {.keep = ramify::keep::values});
    std::clog << "expanded " << found.stats.expanded << '\n';
    return sum_of([&](Lamps lamps) { return found.table.value(lamps).value_or(-1); });
}

long hand(const Switches& switches) {
    std::vector<std::int8_t> distances(Lamps::ranks(), -1);
    std::vector<Lamps> queue{{}};
    queue.reserve(Lamps::ranks());
    distances[0] = 0;
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const Lamps at = queue[head];
        const int after = distances[at.rank()] + 1;
        at.successors(switches, [&](Lamps next) {
            if (distances[next.rank()] >= 0) return;
            distances[next.rank()] = after;
            queue.push_back(next);
        });
    }
    std::clog << "expanded " << queue.size() << '\n';
    return sum_of([&](Lamps lamps) { return distances[lamps.rank()]; });
}

int main(int argc, char** argv) {
    const std::string_view who = argc == 2 ? argv[1] : "";
    if (who != "library" && who != "hand") return std::cerr << "usage: lamps library|hand\n", 2;
    std::mt19937 random(13);
    Switches switches;
    for (std::uint32_t& toggled : switches) toggled = random() & ((1 << count) - 1);
    std::cout << (who == "library" ? library(switches) : hand(switches)) << '\n';
}
