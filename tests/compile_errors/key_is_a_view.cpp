// error: a key must own its data
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    std::string_view key() const { return "same"; }
};

const auto mistaken = ramify::bfs(State{});
