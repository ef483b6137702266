// A user's first program. It prints the version that it was built with, and an answer.
#include <cstdio>
#include <ramify/search/bfs.hpp>
#include <ramify/version.hpp>

struct Counter {
    int number = 1;

    void successors(auto&& emit) const {
        emit(Counter{number + 1});
        emit(Counter{number * 2});
    }
    bool goal() const { return number == 10; }
};

int main() {
    std::printf("%d.%d.%d: %d moves\n", RAMIFY_VERSION_MAJOR, RAMIFY_VERSION_MINOR, RAMIFY_VERSION_PATCH,
                static_cast<int>(*ramify::bfs(Counter{}).value));
}
