// error: leave out either it or dominates
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    int resource() const { return n; }
    bool dominates(const State& other) const { return n >= other.n; }
};

const auto mistaken = ramify::bfs(State{});
