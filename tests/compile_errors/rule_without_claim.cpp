// error: ramify::exact or ramify::heuristic
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    static auto prunings() {
        return std::tuple{ramify::drop_state("far", [](const State& s) { return s.n > 9; })};
    }
};

const auto mistaken = ramify::bfs(State{});
