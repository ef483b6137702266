// error: come before the options
#include <ramify/search/beam.hpp>

struct State {
    int n = 0;
    void successors(auto&& emit) const { emit(State{n + 1}); }
    bool goal() const { return n == 3; }
};

const auto mistaken = ramify::beam(State{}, {.time_limit = std::chrono::seconds(1)}, {.width = 100});
