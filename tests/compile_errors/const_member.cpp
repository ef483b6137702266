// error: a state must be assignable
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    const int limit = 3;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
