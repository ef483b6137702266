// The least that a contest entry needs.
#define RAMIFY_NO_THREADS
#include <iostream>
#include <ramify/search/beam.hpp>

struct Number {
    int n = 0;

    void successors(auto&& emit) const {
        emit({n + 1});
        emit({2 * n});
    }
    int score() const { return n; }
};

int main() { std::cout << ramify::beam(Number{}, {.width = 100, .depth = 20}).path.back().n; }
