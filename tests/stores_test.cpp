// What the stores do only at some size, or only with certain hooks, each against a plain computation.
#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "support/drivers.hpp"
#include "support/folder.hpp"

#ifndef RAMIFY_NO_BOOST
#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#endif

namespace {

using ramify::status;
using ramify::stopped;

unsigned dice(unsigned a, unsigned b, unsigned sides) {
    const unsigned mixed = (a * 1009 + b) * 2654435761U;
    return ((mixed ^ mixed >> 15) * 2246822519U >> 13) % sides;
}

// Each item can be taken in any of 20 sizes, of which the larger cost less. With so many children, fronts are thinned
// out before a layer ends.
struct Load {
    using value_type = int;
    static constexpr unsigned items = 14;
    static constexpr unsigned sizes = 20;
    static constexpr int capacity = 6000;

    unsigned item = 0;
    int room = capacity;

    static int weight(unsigned item, unsigned size) { return static_cast<int>(dice(item, size, 1000)); }
    static int price(unsigned item, unsigned size) {
        return 1000 - weight(item, size) + static_cast<int>(dice(size, item, 9));
    }

    void successors(auto&& emit) const {
        for (unsigned size = 0; size < sizes && !goal(); ++size) {
            if (weight(item, size) <= room) emit(Load{item + 1, room - weight(item, size)}, price(item, size));
        }
    }
    [[nodiscard]] bool goal() const { return item == items; }
    [[nodiscard]] unsigned key() const { return item; }
    [[nodiscard]] int resource() const { return room; }
};

int cheapest_load() {
    std::vector<int> least(Load::capacity + 1, 0);  // by room, for the items from some one on
    for (unsigned item = Load::items; item-- > 0;) {
        std::vector<int> before(least.size(), INT_MAX / 2);
        for (std::size_t room = 0; room < least.size(); ++room) {
            Load{item, static_cast<int>(room)}.successors([&](Load next, int price) {
                before[room] = std::min(before[room], price + least[static_cast<std::size_t>(next.room)]);
            });
        }
        least = before;
    }
    return least.back();
}

// Cheap routes through this grid are long, so in breadth-first order each cell is reached again and again.
struct Cell {
    using value_type = int;
    static constexpr unsigned side = 150;
    unsigned x = 0;
    unsigned y = 0;

    void successors(auto&& emit) const {
        for (const Cell next : {Cell{x + 1, y}, Cell{x, y + 1}, Cell{x - 1, y}, Cell{x, y - 1}}) {
            if (next.x < side && next.y < side) emit(next, 1 << dice(x + next.x, y + next.y, 12));
        }
    }
    [[nodiscard]] bool goal() const { return x == side - 1 && y == side - 1; }
};

// Of its many steps, only a late one is cheap.
struct Hop {
    using value_type = int;
    static constexpr int last = 1500;
    int at = 0;

    void successors(auto&& emit) const {
        for (int step = 1; step <= 40 && at + step <= last; ++step) emit(Hop{at + step}, step == 30 ? 1 : 9);
    }
    [[nodiscard]] bool goal() const { return at == last; }
    [[nodiscard]] int rank() const { return at; }
    static int ranks() { return last + 1; }
};

// The number is multiplied by 7, and a square is added. Its layers grow to more than one window of states.
struct Residue {
    static constexpr unsigned modulus = 400'009;
    unsigned n = 0;

    void successors(auto&& emit) const {
        for (unsigned more = 0; more < 3; ++more) emit(Residue{(n * 7 + more * more) % modulus});
    }
    [[nodiscard]] std::size_t rank() const { return n; }
    static std::size_t ranks() { return modulus; }
    static Residue unrank(std::size_t rank) { return {static_cast<unsigned>(rank)}; }
};

std::vector<std::size_t> residue_layers() {
    std::vector<std::size_t> sizes;
    std::vector<bool> met(Residue::modulus);
    met[0] = true;
    for (std::vector<Residue> layer(1), next; !layer.empty(); layer = std::exchange(next, {})) {
        sizes.push_back(layer.size());
        for (const Residue& each : layer) {
            each.successors([&](Residue child) {
                if (!met[child.n]) next.push_back(child);
                met[child.n] = true;
            });
        }
    }
    return sizes;
}

struct Counts {
    std::map<int, int> bounds;  // asked, of each place
    int built = 0;
};

// Steps to the right and down on a square, whose cells are reached in many ways at one cost.
template <bool Costly>
struct Corner {
    using move_type = int;
    static constexpr bool costly_bound = Costly;
    int x = 0;
    int y = 0;

    void successors(Counts* const& counts, auto&& emit) const {
        for (const int way : {0, 1}) {
            if ((way == 0 ? x : y) == 9 || !emit.wants(way)) continue;
            ++counts->built;
            emit(Corner{x + 1 - way, y + way}, way);
        }
    }
    [[nodiscard]] bool goal() const { return x == 9 && y == 9; }
    [[nodiscard]] int bound(Counts* const& counts) const {
        ++counts->bounds[10 * y + x];
        return (18 - x - y) / 2;
    }
};

}  // namespace

TEST_CASE("large Pareto fronts give the value of a plain dynamic programme, in steps and on threads too") {
    const auto whole = ramify::bfs(Load{});
    CHECK(whole.status == status::optimal);
    CHECK(whole.value == cheapest_load());

    support::share_eagerly(true);
    auto search = ramify::search(support::adjustable(ramify::bfs), Load{});
    while (search.run({.node_limit = 3001, .threads = 3}).stopped != stopped::finished) {
    }
    CHECK(search.run().stats.expanded == whole.stats.expanded);
    CHECK(std::ranges::equal(search.run().path, whole.path, {}, &Load::room, &Load::room));
}

TEST_CASE("bfs with values reclaims the nodes that it has replaced") {
    const auto found = ramify::bfs(Cell{});
    CHECK(found.value == ramify::dijkstra(Cell{}).value);
    CHECK(found.stats.expanded > 10 * Cell::side * Cell::side);
    CHECK(found.stats.peak_bytes < found.stats.expanded * 12);  // a node takes 20 bytes
}

TEST_CASE("a census by rank takes little more than three bits a state, and goes on after any pause") {
    const std::vector<std::size_t> layers = residue_layers();
    const ramify::explore_settings counting{.keep = ramify::keep::counts};
    const auto whole = ramify::explore(Residue{}, counting);
    CHECK(whole.layers == layers);
    CHECK(whole.stats.peak_bytes < Residue::modulus * 3 / 8 + (1 << 19));

    const support::Folder folder;
    const ramify::options part{.node_limit = 50'021, .checkpoint = {folder.file, std::chrono::hours(1), "residues"}};
    while (ramify::explore(Residue{}, counting, part).stopped != stopped::finished) {
    }
    const auto resumed = ramify::explore(Residue{}, counting, part);
    CHECK(resumed.layers == layers);
    CHECK(resumed.stats.expanded == whole.stats.expanded);
}

TEST_CASE("a path by rank may take any child of a state") {
    const auto found = ramify::dijkstra(Hop{});
    CHECK(found.value == Hop::last / 30);
    CHECK(found.path[7].at == 7 * 30);
}

TEST_CASE("a state that improves on its own rank is expanded again") {
    const auto loop =
        ramify::problem(Hop{}).successors([](Hop from, auto&& emit) { emit(from, -1); }).bound([](Hop /*unused*/) {
            return -1'000'000;
        });
    CHECK_ERROR(ramify::astar(loop, {.weight = 2}), "a cycle improves");
}

TEST_CASE("a costly bound is asked once for a state") {
    Counts counts;
    const auto found = ramify::astar(ramify::problem(Corner<true>{}, &counts));
    REQUIRE(found.value == 18);
    for (const auto& on_path : found.path)
        --counts.bounds[10 * on_path.y + on_path.x];  // asked again when it is checked
    counts.bounds.erase(99);                          // the goal is never stored
    CHECK(std::ranges::all_of(counts.bounds, [](const auto& each) { return each.second <= 1; }));
}

TEST_CASE("a child that bound_after cuts is not built") {
    const auto after = [](const Corner<false>& from, int /*way*/) { return (17 - from.x - from.y) / 2; };
    support::with_each(
        [&](auto driver) {
            Counts without;
            Counts with;
            CHECK(driver(ramify::problem(Corner<false>{}, &without).cutoff(10)).status == status::infeasible);
            CHECK(driver(ramify::problem(Corner<false>{}, &with).bound_after(after).cutoff(10)).status ==
                  status::infeasible);
            CHECK(with.built < without.built);
        },
        ramify::bfs, ramify::astar, ramify::ida_star);
}

TEST_CASE("a path is found again however a model asks emit.wants") {
    // From 0, the move 3 leads to the goal, and the lesser ones to dead ends.
    const auto solve = [](std::function<void(const std::function<bool(int)>&, const std::function<void(int)>&)> style) {
        const auto successors = [=](int at, auto& emit) {
            if (at == 0) style([&](int move) { return emit.wants(move); }, [&](int move) { emit(move, move); });
        };
        const auto bound = [](int at) { return at == 1 || at == 2 ? std::nullopt : std::optional(0); };
        return ramify::astar(ramify::problem(0)
                                 .moves<int>()
                                 .successors(successors)
                                 .goal([](int at) { return at == 3; })
                                 .bound(bound)
                                 .bound_after([=](int /*at*/, int move) { return bound(move); }))
            .moves;
    };
    const auto asks_first = [](const auto& wants, const auto& emit) {
        std::vector<int> kept;
        std::ranges::copy_if(std::array{1, 3, 2, 4}, std::back_inserter(kept), wants);
        std::for_each(kept.rbegin(), kept.rend(), emit);
    };
    const auto asks_for_some = [](const auto& wants, const auto& emit) {
        if (wants(1)) emit(1);
        emit(3);
    };
    const auto emits_twice = [](const auto& wants, const auto& emit) {
        if (wants(3)) emit(3), emit(3);
    };
    CHECK(solve(asks_first) == std::vector{3});
    CHECK(solve(asks_for_some) == std::vector{3});
    CHECK_ERROR(solve(emits_twice), "has one child");
}

TEST_CASE("a beam takes little memory for a stage that has few states") {
    constexpr int last = 20'000;
    const auto jobs = ramify::problem(0)
                          .successors([](int clock, auto&& emit) {
                              if (clock < last)
                                  emit(clock + 1),
                                      emit(clock + 1 + static_cast<int>(dice(static_cast<unsigned>(clock), 0, last)));
                          })
                          .goal([](int clock) { return clock == last; })
                          .stage([](int clock) { return clock; });
    const auto found = ramify::beam(jobs);
    CHECK(found.status == status::optimal);
    CHECK(found.stats.peak_bytes < last * std::size_t{1024});
}

#ifndef RAMIFY_NO_BOOST

namespace {

// Takes the numbers below 6 in any order. Orders differ in the lists, and not in the set.
struct Basket {
    boost::container::flat_set<int> taken{};
    boost::container::small_vector<int, 1> even{};
    boost::container::static_vector<int, 3> odd{};

    void successors(auto&& emit) const {
        for (int n = 0; n < 6; ++n) {
            Basket next = *this;
            if (!next.taken.insert(n).second) continue;
            n % 2 == 0 ? next.even.push_back(n) : next.odd.push_back(n);
            emit(std::move(next));
        }
    }
};

}  // namespace

TEST_CASE("a state of Boost's containers is hashed, compared and saved") {
    constexpr std::size_t orders_of_up_to_three = 1 + 3 + 6 + 6;
    const support::Folder folder;
    const ramify::checkpoint saved(folder.file, std::chrono::hours(1), "baskets");
    CHECK(ramify::explore(Basket{}, {.node_limit = 60, .checkpoint = saved}).stopped == stopped::node_limit);
    const auto found = ramify::explore(Basket{}, {.checkpoint = saved});
    CHECK(found.table.size() == orders_of_up_to_three * orders_of_up_to_three);
    CHECK(found.table.value(Basket{{0, 1, 2}, {2, 0}, {1}}) == 3);
    CHECK_FALSE(found.table.contains(Basket{{0, 1, 2}, {2, 0}, {3}}));
}

#endif
