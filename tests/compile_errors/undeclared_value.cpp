// error: emit takes the next state, then the edge's value if value_type is declared
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}, 2); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
