// error: heuristic() is no hook
#include <ramify/search/astar.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    int heuristic() const { return 3 - n; }
};

const auto mistaken = ramify::astar(State{});
