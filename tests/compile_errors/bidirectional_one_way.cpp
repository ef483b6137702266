// error: bidirectional needs predecessors(emit)
#include <ramify/search/bidirectional.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
};

const auto mistaken = ramify::bidirectional(ramify::problem(State{}).targets({State{3}}));
