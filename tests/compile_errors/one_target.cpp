// error: targets takes a list
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(ramify::problem(State{}).targets(3));
