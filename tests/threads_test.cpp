// Searches that are large enough to keep threads busy, on 1, 2, 3 and 16 of them. (The property tests share out small
// ones too.) This is the file that CI runs under ThreadSanitizer.
#include <doctest/doctest.h>

#include <ramify/ramify.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <mutex>
#include <random>
#include <set>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "support/drivers.hpp"
#include "support/sanitized.hpp"

namespace {

constexpr auto bfs = support::adjustable(ramify::bfs);
constexpr auto explore = support::adjustable(ramify::explore);
constexpr auto beam = support::adjustable(ramify::beam);
constexpr auto anytime_beam = support::adjustable(ramify::anytime_beam);
constexpr auto branch_and_bound = support::adjustable(ramify::branch_and_bound);
constexpr auto ida_star = support::adjustable(ramify::ida_star);

using ramify::status;
using ramify::stopped;

constexpr std::array thread_counts{2U, 3U, 16U};

struct Shop {
    struct Item {
        int weight;
        int worth;
    };

    std::vector<Item> items;
    int capacity = 0;
    std::function<void()> on_expansion = [] {};

    Shop(int count, unsigned seed) {
        std::mt19937 random(seed);
        for (int i = 0; i < count; ++i) {
            const int weight = 20 + static_cast<int>(random() % 60);
            items.push_back({weight, weight + static_cast<int>(random() % 8)});
            capacity += weight / 2;
        }
    }

    [[nodiscard]] int optimum() const {
        std::vector<int> best(static_cast<std::size_t>(capacity) + 1);
        for (const Item item : items) {
            const auto weight = static_cast<std::size_t>(item.weight);
            for (std::size_t room = best.size() - 1; room >= weight; --room) {
                best[room] = std::max(best[room], best[room - weight] + item.worth);
            }
        }
        return best.back();
    }
};

// A knapsack, with a bound that is weak on purpose.
struct Sack {
    using value_type = int;
    using move_type = bool;
    static constexpr auto sense = ramify::maximise;

    std::size_t next = 0;
    int room = 0;

    void successors(const Shop& shop, auto&& emit) const {
        shop.on_expansion();
        if (goal(shop)) return;
        const Shop::Item item = shop.items[next];
        if (item.weight <= room) emit(Sack{next + 1, room - item.weight}, item.worth, true);
        emit(Sack{next + 1, room}, 0, false);
    }
    [[nodiscard]] bool goal(const Shop& shop) const { return next == shop.items.size(); }
    [[nodiscard]] int bound(const Shop& shop) const { return room + 7 * static_cast<int>(shop.items.size() - next); }
    [[nodiscard]] std::size_t key() const { return next; }
    [[nodiscard]] int resource() const { return room; }
    bool operator==(const Sack&) const = default;
};

auto packing(const Shop& shop) { return ramify::problem(Sack{0, shop.capacity}, shop); }

// Residues under three affine maps: many duplicates, in no order.
struct Residue {
    static constexpr std::uint32_t modulus = support::sanitized ? 5003 : 20'011;
    std::uint32_t n = 1;

    void successors(auto&& emit) const {
        for (const std::uint32_t factor : {2U, 3U, 7U}) emit(Residue{(factor * n + 1) % modulus});
    }
    [[nodiscard]] bool goal() const { return n == 2345; }
    bool operator==(const Residue&) const = default;
};

struct RankedResidue : Residue {
    void successors(auto&& emit) const {
        Residue::successors([&](Residue next) { emit(RankedResidue{next}); });
    }
    [[nodiscard]] std::uint32_t key() const { return n; }
    [[nodiscard]] std::uint32_t rank() const { return n; }
    static std::uint32_t ranks() { return modulus; }
    static RankedResidue unrank(std::size_t rank) { return {{static_cast<std::uint32_t>(rank)}}; }
};

// Adds 1, 2 or 3 to one of eight dials, in place.
struct Dials {
    using move_type = std::uint8_t;
    std::array<std::uint8_t, 8> dials{};

    static void moves(auto&& emit) {
        for (std::uint8_t move = 0; move < 24; ++move) emit(move);
    }
    void apply(std::uint8_t move) { dials[move % 8] += static_cast<std::uint8_t>(1 + move / 8); }
    void undo(std::uint8_t move) { dials[move % 8] -= static_cast<std::uint8_t>(1 + move / 8); }
    [[nodiscard]] unsigned score() const {
        unsigned sum = 0;
        for (const unsigned dial : dials) sum = (sum * 31 + dial) % 1009;
        return sum;
    }
    bool operator==(const Dials&) const = default;
};

// Runs test(options) for each number of threads, with rounds as the clock has them and with every round shared.
void with_threads(const std::function<void(ramify::options)>& test) {
    for (const bool eagerly : {false, true}) {
        for (const unsigned threads : thread_counts) {
            if (support::sanitized && eagerly == (threads == 2)) continue;
            INFO(threads, " threads", eagerly ? ", eagerly" : "");
            support::share_eagerly(eagerly);
            test({.threads = threads});
        }
    }
    support::share_eagerly(false);
}

void check_same_result(const auto& run) {
    const auto alone = run(ramify::options{});
    REQUIRE(alone);
    with_threads([&](const ramify::options& options) {
        const auto found = run(options);
        CHECK(found.stats.threads == options.threads);
        CHECK(std::tie(found.status, found.value, found.bound) == std::tie(alone.status, alone.value, alone.bound));
        CHECK((found.path == alone.path && found.moves == alone.moves));
        CHECK(found.stats.expanded == alone.stats.expanded);
        CHECK(found.stats.generated == alone.stats.generated);
    });
}

template <class Problem>
void check_same_table(const Problem& problem, ramify::keep keep) {
    const auto alone = explore(problem, {.keep = keep});
    with_threads([&](const ramify::options& options) {
        const auto found = explore(problem, {.keep = keep}, options);
        CHECK(found.layers == alone.layers);
        CHECK(found.stats.generated == alone.stats.generated);
        if (keep == ramify::keep::counts) return;
        CHECK(std::ranges::equal(found.table, alone.table, [&](const auto& a, const auto& b) {
            return a.state == b.state && a.value == b.value && found.table.value(a.state) == a.value;
        }));
    });
}

// Calls test(run) for each parallel driver, where run(options) gives `stopped`.
void with_each_parallel_driver(const Shop& shop, const auto& test) {
    support::with_each(
        [&](auto driver) {
            test([&](const ramify::options& options) { return driver(packing(shop), options).stopped; });
        },
        ramify::bfs, ramify::explore, ramify::anytime_beam, ramify::branch_and_bound, ramify::ida_star);
}

}  // namespace

TEST_CASE("bfs and the beams give the same result, path included") {
    const Shop shop(support::sanitized ? 18 : 30, 1);
    CHECK(bfs(packing(shop)).value == shop.optimum());
    check_same_result([&](const ramify::options& options) { return bfs(packing(shop), options); });
    check_same_result([&](const ramify::options& options) { return anytime_beam(packing(shop), options); });
    check_same_result([](const ramify::options& options) { return bfs(Residue{}, options); });
    check_same_result([](const ramify::options& options) { return beam(Residue{}, {.width = 700}, options); });
    check_same_result(
        [](const ramify::options& options) { return beam(Dials{}, {.width = 100, .depth = 8}, options); });
}

TEST_CASE("and so does bfs when a later layer reaches a state better") {
    const auto uneven = [](Residue here, auto& emit) {
        here.successors([&](Residue next) { emit(next, 1 + (here.n + next.n) % 20); });
    };
    const auto problem = ramify::problem(Residue{}).values<std::uint32_t>().successors(uneven);
    check_same_result([&](const ramify::options& options) { return bfs(problem, options); });
}

TEST_CASE("explore gives the same table, in the same order") {
    using enum ramify::keep;
    for (const ramify::keep keep : {counts, values, paths}) {
        check_same_table(Residue{}, keep);
        check_same_table(RankedResidue{}, keep);
    }
    check_same_table(packing(Shop(support::sanitized ? 18 : 30, 2)), values);
}

TEST_CASE("a node limit that falls where a table must grow leaves the same states") {
    const Shop shop(200, 2);
    for (std::uint64_t limit = 400; limit < 2000; limit += support::sanitized ? 290 : 29) {
        const auto reached = [&](unsigned threads) {
            return explore(packing(shop), {.node_limit = limit, .threads = threads}).layers;
        };
        CHECK(reached(1) == reached(2));
    }
}

TEST_CASE("depth first gives the same value and status") {
    const Shop shop(support::sanitized ? 11 : 14, 3);
    with_threads([&](const ramify::options& options) {
        const auto check = [&](const auto& found) {
            CHECK(found.status == status::optimal);
            CHECK(found.value == shop.optimum());
            int worth = 0;
            for (std::size_t i = 0; i < found.moves.size(); ++i) worth += found.moves[i] ? shop.items[i].worth : 0;
            CHECK(worth == shop.optimum());
        };
        check(branch_and_bound(packing(shop), options));
        check(ida_star(packing(shop), {.table = 4096}, options));
    });
}

TEST_CASE("the number of threads may change between the runs of a search") {
    const Shop shop(18, 4);
    support::with_each(
        [&](auto driver) {
            auto search = ramify::search(driver, packing(shop));
            for (unsigned run = 0; search.run({.node_limit = 3000, .threads = run % 4}).stopped != stopped::finished;)
                ++run;
            CHECK(search.run().value == shop.optimum());
        },
        ramify::bfs, ramify::anytime_beam, ramify::branch_and_bound);
}

TEST_CASE("a wide beam that is stopped again and again, in the middle of its chores too, loses nothing") {
    const ramify::beam_settings wide{.width = 30'000, .depth = support::sanitized ? 5 : 7};
    const auto alone = beam(Dials{}, wide);
    for (const unsigned threads : {1U, 2U}) {
        auto search = ramify::search(beam, Dials{}, wide);
        while (search.run({.time_limit = std::chrono::microseconds(100), .threads = threads}).stopped !=
               stopped::finished) {
        }
        CHECK(search.run().moves == alone.moves);
    }
}

TEST_CASE("slow hooks are spread over threads, and cancellation or an exception stops them all") {
    Shop shop(60, 5);
    std::mutex lock;
    std::set<std::thread::id> seen;
    std::atomic<int> after = 0;  // expansions that began once the search should have stopped
    std::atomic<bool> over = false;
    std::function<void()> end_it;
    shop.on_expansion = [&] {
        after += over ? 1 : 0;
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        const std::scoped_lock hold(lock);
        seen.insert(std::this_thread::get_id());
        if (seen.size() == 3 && !over.exchange(true)) end_it();
    };
    with_each_parallel_driver(shop, [&](const auto& run) {
        const auto begin = [&](std::function<void()> end) {
            seen.clear();
            after = 0;
            over = false;
            end_it = std::move(end);
        };
        std::stop_source source;
        begin([&] { source.request_stop(); });
        CHECK(run({.threads = 3, .stop = source.get_token()}) == stopped::cancelled);
        CHECK(after <= 200);
        begin([] { throw std::runtime_error("from a hook"); });
        CHECK_THROWS_WITH(run({.threads = 3}), "from a hook");
    });
}

TEST_CASE("limits hold on many threads") {
    const Shop shop(3000, 6);
    with_each_parallel_driver(shop, [&](const auto& run) {
        CHECK(run({.time_limit = std::chrono::milliseconds(20), .threads = 16}) == stopped::time_limit);
        CHECK(run({.node_limit = 20'000, .threads = 3}) == stopped::node_limit);
    });
    const auto found = bfs(packing(shop), {.memory_limit = 1 << 20, .threads = 3});
    CHECK(found.stopped == stopped::memory_limit);
    CHECK(found.bound >= shop.capacity);
}

TEST_CASE("a driver without a parallel form says so") {
    CHECK(ramify::dijkstra(Residue{}, {.threads = 4}).stats.threads == 1);
    CHECK(bfs(Residue{}, {.threads = 0}).stats.threads == std::max(1U, std::thread::hardware_concurrency()));
}
