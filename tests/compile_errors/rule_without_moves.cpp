// error: skip_move and force_move need a move_type
#include <ramify/search/bfs.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
    static auto prunings() {
        return std::tuple{ramify::skip_move("odd", ramify::exact, [](State, int move) { return move % 2 == 1; })};
    }
};

const auto mistaken = ramify::bfs(State{});
