// error: drop_state return bool
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    static auto prunings() {
        return std::tuple{ramify::drop_state("far", ramify::exact, [](const State&) {})};
    }
};

const auto mistaken = ramify::bfs(State{});
