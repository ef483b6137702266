// error: goal() must be public, const
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
