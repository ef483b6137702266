// Work that must stay in proportion: ending within a time limit, and the time for many paths.
#include <benchmark/benchmark.h>

#include <chrono>
#include <ramify/search/astar.hpp>
#include <ramify/search/k_best.hpp>
#include <set>
#include <thread>

#include "page.hpp"

namespace {

using namespace std::chrono_literals;

double seconds_for(const auto& work) {
    const auto began = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(work());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

// Each expansion is slow, and the search heads straight for a distant goal, so `closest` takes long to play again.
struct Rover {
    int x = 0;
    int y = 0;

    void successors(auto&& emit) const {
        std::this_thread::sleep_for(1ms);
        emit({x + 1, y});
        emit({x, y + 1});
    }
    bool goal() const { return x == 100'000; }
    int bound() const { return 100'000 - x; }
};

// Its states take long to free.
struct Tour {
    using value_type = int;
    std::set<int> left{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25};
    int at = 0;

    void successors(auto&& emit) const {
        for (const int city : left) {
            Tour next{left, city};
            next.left.erase(city);
            emit(std::move(next), 1 + (at * 31 + city * 17) % 97);
        }
    }
    bool goal() const { return left.empty(); }
};

// The start has so many children, and each gives a path of two moves.
struct Offer {
    using value_type = int;
    int offers = 0;
    int at = 0;

    void successors(auto&& emit) const {
        for (int i = 1; at == 0 && i <= offers; ++i) emit({offers, i}, i);
        if (at > 0) emit({offers, -1}, 1);
    }
    bool goal() const { return at < 0; }
};

void within(benchmark::State& state, const char* work, double aim, double (*ratio)()) {
    bench::row(state, work);
    for ([[maybe_unused]] auto iteration : state) state.counters["ratio"] = ratio();
    bench::at_most(state, "ratio", aim);
}

template <class State>
double share_of_a_second() {
    return seconds_for([] { return ramify::astar(State{}, {.time_limit = 1s}); });
}

double more_paths() {
    const auto seconds = [](int k) { return seconds_for([=] { return ramify::k_best(Offer{k}, k); }); };
    return seconds(3000) / seconds(300);
}

BENCHMARK_CAPTURE(within, replay, "a call's time over its limit, with a slow path to play", 1.05,
                  share_of_a_second<Rover>)
    ->Iterations(1);
BENCHMARK_CAPTURE(within, teardown, "a call's time over its limit, with sets to free", 1.05, share_of_a_second<Tour>)
    ->Iterations(1);
BENCHMARK_CAPTURE(within, paths, "k_best's time for ten times the paths and children", 150, more_paths)->Iterations(1);

}  // namespace
