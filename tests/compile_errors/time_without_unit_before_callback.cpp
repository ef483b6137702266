// error: a time_limit needs a unit
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{}, {.time_limit = 5}, [](const auto& /*better*/) {});
