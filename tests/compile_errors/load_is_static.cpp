// error: neither const nor static
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    void save(auto& out) const { out(n); }
    static State load(auto& in);
};

const auto mistaken = ramify::bfs(State{});
