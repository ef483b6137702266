// The beam on a large state: in place against copying, allocations after warm-up, and keeping to a deadline.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <ramify/search/beam.hpp>
#include <ramify/search/search.hpp>
#include <string>

#include "baseline.hpp"
#include "support/allocations.hpp"

namespace {

constexpr std::uint64_t noise(std::uint64_t x) {
    x = (x + 1) * 0x9E3779B97F4A7C15;
    return (x ^ x >> 31) * 0xD6E8FEB86659FD93;
}

// A walker on a 64 x 64 torus of 4 KiB collects what each cell holds, once.
struct Board {
    using move_type = int;  // the step in cells
    static constexpr std::array steps{1, 64, 4095, 4032};

    std::array<std::uint8_t, 4096> cells{};
    int at = 0;
    int points = 0;
    std::uint64_t emptied = 0;  // a hash of which cells are

    Board() {
        for (std::size_t cell = 1; cell < cells.size(); ++cell)
            cells[cell] = static_cast<std::uint8_t>(1 + noise(cell) % 99);
    }

    std::size_t next(int step) const { return static_cast<std::size_t>(at + step) % cells.size(); }
    std::uint64_t emptied_after(int step) const {
        return cells[next(step)] > 0 ? emptied ^ noise(next(step)) : emptied;
    }

    void moves(auto&& emit) const {
        for (const int step : steps) emit(step);
    }

    struct Undo {
        int at;
        std::uint8_t taken;
        std::uint64_t emptied;
    };
    Undo apply(int step) {
        const Undo undo{at, cells[next(step)], emptied};
        emptied = emptied_after(step);
        points += std::exchange(cells[next(step)], 0);
        at = static_cast<int>(next(step));
        return undo;
    }

    int score() const { return points; }
    std::uint64_t key() const { return emptied + static_cast<std::uint64_t>(at); }
};

struct InPlace : Board {
    void undo(const Undo& done) {
        cells[static_cast<std::size_t>(at)] = done.taken;
        points -= done.taken;
        at = done.at;
        emptied = done.emptied;
    }
};

struct Previewed : InPlace {
    int score_after(int step) const { return points + cells[next(step)]; }
    std::uint64_t key_after(int step) const { return emptied_after(step) + next(step); }
};

template <class State>
void against_copying(benchmark::State& state) {
    bench::row(state, std::same_as<State, Previewed> ? "in place, with score_after" : "in place");
    bench::at_least(state, "speed_up", 5);
    bench::at_most(state, "allocations", 0);
    const ramify::beam_settings settings{.width = 1000, .depth = 200};
    const auto timed = [](auto& search, const auto& start) {
        return bench::timed([&] {
            search.reset(start);
            return std::to_string(search.run().path.back().points);
        });
    };
    auto ours = ramify::search(ramify::beam, State{}, settings);
    auto copying = ramify::search(ramify::beam, Board{}, settings);
    bench::compare(state, [&] { return timed(ours, State{}); }, [&] { return timed(copying, Board{}); });
    state.counters["speed_up"] = 1 / state.counters["ratio"];

    const long before = support::allocations.made;
    ours.reset(State{});
    ours.run();
    const long made = support::allocations.made - before;
    state.counters["allocations"] = static_cast<double>(made);
}

// One whole call, clean-up included, against its limit. `late_ms` is the worst overshoot; below zero is early.
template <class State>
void deadline(benchmark::State& state) {
    const ramify::beam_settings settings{.width = static_cast<std::size_t>(state.range(1)), .depth = 2500};
    const std::chrono::duration<double> limit = std::chrono::milliseconds(state.range(0));
    bench::row(state, (std::same_as<State, Board> ? "copying, " : "in place, ") + std::to_string(state.range(0)) +
                          " ms, width " + (settings.width > 0 ? std::to_string(settings.width) : "fitted"));
    bench::at_most(state, "late_ms", 20);
    double latest = -1;
    std::size_t moves = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const bench::Run run = bench::timed([&] {
            const auto found = ramify::beam(State{}, settings, {.time_limit = limit});
            moves = std::max(found.moves.size(), found.closest.moves.size());
            return "";
        });
        latest = std::max(latest, run.seconds - limit.count());
        state.SetIterationTime(run.seconds);
    }
    state.counters["late_ms"] = 1000 * latest;
    state.counters["moves"] = static_cast<double>(moves);
}

// A width of 0 is fitted to the time.
void limits_and_widths(benchmark::internal::Benchmark* registered) {
    registered->ArgNames({"ms", "width"})->ArgsProduct({{20, 90}, {0, 1000, 100'000}})->Apply(bench::take_turns);
}

BENCHMARK(against_copying<InPlace>)->Apply(bench::take_turns);
BENCHMARK(against_copying<Previewed>)->Apply(bench::take_turns);
BENCHMARK(deadline<Previewed>)->Apply(limits_and_widths);
BENCHMARK(deadline<Board>)->Apply(limits_and_widths);

}  // namespace
