// Built with -ffast-math and -fms-extensions, which must change no answer.
#include <ramify/search/astar.hpp>
#include <ramify/search/explore.hpp>

struct Walk {
    using value_type = double;
    int at = 0;
    int steps = 0;

    void successors(auto&& emit) const {
        if (at < 3) emit(Walk{at + 1, steps + 1}, 1.5);
    }
    [[nodiscard]] int key() const { return at; }
};

int main() {
    const auto found = ramify::astar(ramify::problem(Walk{}).targets({Walk{3}}));
    return found.value == 4.5 && ramify::explore(Walk{}).table.size() == 4 ? 0 : 1;
}
