// error: bound() is a floating number
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    double bound() const { return 0.5; }
};

const auto mistaken = ramify::bfs(State{});
