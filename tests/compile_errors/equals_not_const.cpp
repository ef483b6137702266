// error: must be const and take const arguments
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    bool operator==(const State& other) { return n == other.n; }
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
