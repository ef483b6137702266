// error: an edge is a floating number
#include <ramify/search/bfs.hpp>

struct State {
    using value_type = int;
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}, 1.5); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
