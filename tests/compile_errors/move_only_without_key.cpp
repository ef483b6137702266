// error: needs a key() that can
#include <memory>
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    std::unique_ptr<int> more{};
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::bfs(State{});
