// error: successors must be public, const
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
