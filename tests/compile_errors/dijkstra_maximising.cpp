// error: dijkstra cannot maximise
#include <ramify/search/dijkstra.hpp>

struct State {
    using value_type = int;
    static constexpr auto sense = ramify::maximise;
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}, 2); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::dijkstra(State{});
