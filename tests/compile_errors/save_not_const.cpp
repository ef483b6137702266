// error: save must be public, const
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    void save(auto& out) { out(n); }
    void load(auto& in) { in(n); }
};

const auto mistaken = ramify::bfs(State{});
