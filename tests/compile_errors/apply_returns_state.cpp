// error: apply(move) changes the state itself
#include <ramify/search/bfs.hpp>

struct State {
    using move_type = int;
    int n = 0;
    void moves(auto&& emit) const { emit(1); }
    State apply(int step) const { return {n + step}; }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
