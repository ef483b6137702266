// error: this driver needs goal()
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
};

const auto mistaken = ramify::bfs(State{});
