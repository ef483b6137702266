// error: give it an operator== of its own
#include <ramify/search/bfs.hpp>
#include <vector>

struct State : std::vector<int> {
    using value_type = int;
    int fuel = 0;
    void successors(auto&& emit) const { emit(*this, 1); }
    bool goal() const { return fuel == 3; }
};

const auto mistaken = ramify::bfs(State{});
