// Stands in for main.cpp, and compiles in a moment. It needs only the headers' folder and C++20.
#include <cstdio>
#include <ramify/value.hpp>
#include <ramify/version.hpp>

int main() {
    const ramify::lex<int, int> moves{4, 0};
    std::printf("%d.%d.%d: %d moves\n", RAMIFY_VERSION_MAJOR, RAMIFY_VERSION_MINOR, RAMIFY_VERSION_PATCH, moves.first);
}
