// error: or a pair, tuple or array
#include <ramify/search/bfs.hpp>

struct State {
    struct Goods : std::array<int, 2> {};
    int n = 0;
    Goods resource() const { return {{n, n}}; }
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
