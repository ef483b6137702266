// How closely each driver keeps to its limits with gigabytes in use, in a space that has no end.
//
// `resident` is the peak resident memory as a multiple of the memory limit. `cancel_ms` is the latest of a few hundred
// cancelled runs, with its share of the clean-up. `late_ms` runs from the time limit until the search is destroyed.
// Most of that is the time that the system takes to unmap the memory.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <ramify/ramify.hpp>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "page.hpp"
#include "support/peak.hpp"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::size_t memory_limit = std::size_t{2} << 30;
constexpr Seconds last_run = 200ms;

/// How late a search that has run so long may be.
Seconds allowed(Seconds so_far) { return std::max<Seconds>(20ms, 0.02 * so_far); }

constexpr std::uint64_t noise(std::uint64_t x) {
    x = (x + 1) * 0x9E3779B97F4A7C15;
    return (x ^ x >> 31) * 0xD6E8FEB86659FD93;
}

// A wide tree has uneven edges and no bound. In a deep one each step seems to get nearer, so `closest` is long too.
enum class Tree { wide, deep };

struct Twig {
    using value_type = int;

    std::uint64_t name = 0;
    int depth = 0;
    std::array<char, 116> cargo{};  // makes it 128 bytes

    void successors(Tree tree, auto&& emit) const {
        for (std::uint64_t way = 1; way <= 3; ++way) {
            const std::uint64_t next = 3 * name + way;
            emit(Twig{next, depth + 1, cargo}, length(tree, next));
        }
    }
    void predecessors(Tree tree, auto&& emit) const {
        constexpr std::uint64_t one_third = 0xAAAAAAAAAAAAAAAB;  // modulo 2^64
        for (std::uint64_t way = 1; way <= 3; ++way) emit(Twig{(name - way) * one_third, 0, cargo}, length(tree, name));
    }
    std::uint64_t key() const { return name; }
    int bound(Tree tree) const { return tree == Tree::deep ? 1'000'000'000 - depth : 0; }

    static int length(Tree tree, std::uint64_t to) {
        return tree == Tree::deep ? 1 : 1 + static_cast<int>(noise(to) >> 48);
    }
};

auto endless(Tree tree, std::uint64_t target = noise(0)) {
    return ramify::problem(Twig{}, Tree{tree}).targets({Twig{target}});
}

struct Stop {
    Seconds late;
    Seconds so_far;
    std::size_t bytes;
};

/// Fills the memory in short runs, each cancelled from another thread, so that no long step goes unnoticed.
std::vector<Stop> fill_memory(auto& search, unsigned threads) {
    std::vector<Stop> stops;
    const auto began = Clock::now();
    for (auto why = ramify::stopped::cancelled; why == ramify::stopped::cancelled;) {
        std::stop_source alarm;
        Clock::time_point asked;
        std::jthread timer([&] {
            std::this_thread::sleep_for(std::max<Seconds>(10ms, 0.01 * (Clock::now() - began)));
            asked = Clock::now();
            alarm.request_stop();
        });
        const auto& found = search.run({.memory_limit = memory_limit, .threads = threads, .stop = alarm.get_token()});
        const auto returned = Clock::now();
        timer.join();
        why = found.stopped;
        stops.push_back({returned - asked, asked - began, found.stats.peak_bytes});
    }
    return stops;
}

/// One search shows all three: it is cancelled until its memory is full, and then given more and a last time limit.
void keep_limits(benchmark::State& state, auto search, unsigned threads) {
    const support::Peak peak;
    if (!peak.works()) return bench::needs(state, "Linux");
    const auto began = Clock::now();
    std::vector<Stop> stops = fill_memory(*search, threads);
    state.counters["resident"] = static_cast<double>(peak.growth()) / memory_limit;
    bench::at_most(state, "resident", 1.1);

    const auto resumed = Clock::now();
    const auto& found = search->run({.time_limit = last_run, .threads = threads});
    if (found.stopped != ramify::stopped::time_limit) return state.SkipWithError("the search ended by itself");
    const auto bytes = static_cast<double>(found.stats.peak_bytes);
    const auto stopped = Clock::now();
    search.reset();
    const Seconds clean_up = Clock::now() - stopped;
    state.counters["late_ms"] = 1000 * Seconds(stopped - resumed + clean_up - last_run).count();
    bench::at_most(state, "late_ms", 1000 * allowed(last_run).count());
    state.counters["clean_up_ms"] = 1000 * clean_up.count();
    state.counters["GiB"] = bytes / (1 << 30);

    for (Stop& stop : stops) stop.late += clean_up * static_cast<double>(stop.bytes) / bytes;
    const Stop worst = std::ranges::max(stops, {}, [](const Stop& stop) { return stop.late / allowed(stop.so_far); });
    state.counters["cancel_ms"] = 1000 * worst.late.count();
    bench::at_most(state, "cancel_ms", 1000 * allowed(worst.so_far).count());
    state.SetIterationTime(Seconds(Clock::now() - began).count());
}

template <class Driver>
void add(Driver driver, unsigned most_threads, const auto& problem, const typename Driver::settings& settings = {}) {
    const auto measure = [=](benchmark::State& state) {
        const auto threads = static_cast<unsigned>(state.range(0));
        std::string work(driver.name);
        if constexpr (requires { settings.width; }) work += ", width " + std::to_string(settings.width);
        bench::row(state, threads > 1 ? work + ", two threads" : work);
        for ([[maybe_unused]] auto iteration : state) {
            keep_limits(state, std::optional(ramify::search(driver, problem, settings)), threads);
        }
    };
    auto* added = benchmark::RegisterBenchmark(std::string(driver.name).c_str(), measure);
    added->DenseRange(1, static_cast<int>(most_threads))->UseManualTime()->Iterations(1)->Unit(benchmark::kSecond);
}

bool add_all() {
    add(ramify::bfs, 2, endless(Tree::wide));
    add(ramify::explore, 2, endless(Tree::wide));
    add(ramify::dijkstra, 1, endless(Tree::wide));
    add(ramify::astar, 1, endless(Tree::wide));
    add(ramify::bidirectional, 1, endless(Tree::wide));
    add(ramify::all_paths, 1, endless(Tree::wide));
    add(ramify::k_best, 1, endless(Tree::wide, 1), {.k = 2});  // it ranks its one path again and again
    add(ramify::beam, 2, endless(Tree::wide), {.width = 20'000});
    add(ramify::anytime_beam, 2, endless(Tree::wide), {.width = 8'000'000, .depth = 17});
    add(ramify::branch_and_bound, 2, endless(Tree::deep));
    add(ramify::ida_star, 2, endless(Tree::deep));
    return true;
}

[[maybe_unused]] const bool added = add_all();

}  // namespace
