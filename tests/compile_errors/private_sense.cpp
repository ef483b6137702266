// error: to maximise, declare a public
#include <ramify/search/bfs.hpp>

struct State {
    using value_type = int;
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}, 1); }
    bool goal() const { return n == 3; }

private:
    static constexpr auto sense = ramify::maximise;
};

const auto mistaken = ramify::bfs(State{});
