// error: could be the instance or the last move
#include <ramify/search/bfs.hpp>

int main() {
    const auto repeats = [](int last, long /*state*/, int move) { return move == last; };
    ramify::bfs(ramify::problem(0L, 4)
                    .moves<int>()
                    .successors([](long n, auto&& emit) { emit(n + 1, 1); })
                    .goal([](long n) { return n == 3; })
                    .prunings(ramify::skip_move("repeat", ramify::exact, repeats)));
}
