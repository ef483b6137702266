// error: emit's braces
#include <ramify/search/bfs.hpp>

struct State {
    using value_type = int;
    int x = 0, y = 0;
    void successors(auto&& emit) const { emit({x + 1, y, 5}); }
    bool goal() const { return x == 3; }
};

const auto mistaken = ramify::bfs(State{});
