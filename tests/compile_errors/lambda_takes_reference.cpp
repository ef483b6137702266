// error: a hook given as a lambda takes
#include <ramify/search/bfs.hpp>

const auto mistaken = ramify::bfs(
    ramify::problem(0).successors([](int n, auto&& emit) { emit(n + 1); }).goal([](int& n) { return n == 3; }));
