// error: goal() must be public, const and return bool
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    std::optional<int> goal() const { return n; }
};

const auto mistaken = ramify::bfs(State{});
