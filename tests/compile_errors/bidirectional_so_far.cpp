// error: cannot honour emit.so_far()
#include <ramify/search/bidirectional.hpp>

struct State {
    using value_type = int;
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}, emit.so_far()); }
    void predecessors(auto&& emit) const { emit(State{n - 1}, 1); }
};

const auto mistaken = ramify::bidirectional(ramify::problem(State{}).targets({State{3}}));
