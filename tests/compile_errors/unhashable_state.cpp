// error: the key cannot be hashed
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    std::function<void()> action{};
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
