// error: ramify::problem(start, instance)
#include <ramify/search/bfs.hpp>

struct Map {
    int step;
};

struct State {
    int n = 0;
    void successors(const Map& map, auto&& emit) const { emit(State{n + map.step}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
