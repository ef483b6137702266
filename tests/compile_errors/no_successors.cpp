// error: a state needs successors(emit)
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void sucessors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
