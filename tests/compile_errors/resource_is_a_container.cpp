// error: or a pair, tuple or array
#include <ramify/search/bfs.hpp>
#include <vector>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    std::vector<int> resource() const { return {n, n}; }
};

const auto mistaken = ramify::bfs(State{});
