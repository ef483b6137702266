// error: rank() and ranks() come together
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    int rank() const { return n; }
};

const auto mistaken = ramify::bfs(State{});
