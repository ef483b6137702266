// Built twice. With WRITE_CODE it writes what suggest proposes for each model, as macros. Without, it pastes those into
// the models, which must then give the same answers for less work.
#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>
#include <ramify/ramify.hpp>
#include <string>

#ifdef WRITE_CODE
#define PASTED(name)
#else
#include <doctest/doctest.h>

#include "pasted.hpp"
#define PASTED(name) CODE_FOR_##name
#endif

namespace {

struct Knapsack {
    using value_type = int;
    static constexpr auto sense = ramify::maximise;
    static constexpr std::array<unsigned, 10> weights{3, 5, 4, 6, 2, 7, 3, 5, 4, 6};

    std::uint8_t next = 0;
    unsigned load = 0;
    bool taken[weights.size()]{};

    void successors(auto&& emit) const {
        if (goal()) return;
        Knapsack child = *this;
        ++child.next;
        emit(child, 0);
        child.load += weights[next];
        child.taken[next] = true;
        if (child.load <= 20) emit(child, 1 + next * 7 % 5);
    }
    bool goal() const { return next == weights.size(); }
    PASTED(Knapsack)
};

// Three dials of five positions, each turned by a step up or down. The models differ in how they name a move.
template <class Move>
void turn(const auto& state, auto&& emit, auto name) {
    for (std::size_t dial = 0; dial < 3; ++dial) {
        for (const int step : {1, 4}) {
            auto next = state;
            next.dials[dial] = (next.dials[dial] + step) % 5;
            if (const Move move = name(static_cast<int>(dial), step); emit.wants(move)) emit(next, move);
        }
    }
}

#define DIALS(Name, Move, naming)                                               \
    struct Name {                                                               \
        using move_type = Move;                                                 \
        std::array<int, 3> dials{2, 3, 2};                                      \
        void successors(auto&& emit) const {                                    \
            turn<Move>(*this, emit, [](int dial, int step) { return naming; }); \
        }                                                                       \
        bool goal() const { return dials == std::array{0, 0, 0}; }              \
        PASTED(Name)                                                            \
    }

enum class Code : std::uint8_t {};
struct Turn {
    Code dial;
    int step;
};

DIALS(ByNumber, int, 5 * dial - step);
DIALS(ByLetter, char, static_cast<char>('[' + 5 * dial + step));
DIALS(ByEnum, Code, static_cast<Code>(5 * dial + step));
DIALS(ByText, std::string, std::to_string(dial) + (step == 1 ? "" : "\""));
DIALS(ByStruct, Turn, (Turn{static_cast<Code>(dial), step}));

}  // namespace

#ifdef WRITE_CODE

int main(int /*argc*/, char** argv) {
    std::ofstream out(argv[1]);
    const auto write = [&](const char* name, const auto& start) {
        std::string code = ramify::suggest(start).code;
        std::ranges::replace(code, '\n', ' ');
        out << "#define CODE_FOR_" << name << ' ' << code << '\n';
    };
    write("Knapsack", Knapsack{});
    write("ByNumber", ByNumber{});
    write("ByLetter", ByLetter{});
    write("ByEnum", ByEnum{});
    write("ByText", ByText{});
    write("ByStruct", ByStruct{});
}

#else

TEST_CASE("a pasted key and resource keep the optimum") {
    const auto pruned = ramify::bfs(Knapsack{});
    const auto whole = ramify::bfs(Knapsack{}, {.without = {"duplicates", "dominance"}});
    CHECK(pruned.value == whole.value);
    CHECK(pruned.stats.hits("dominance") > 0);
    CHECK(4 * pruned.stats.expanded < whole.stats.expanded);
}

TEST_CASE_TEMPLATE("a pasted rule skips pairs of moves and keeps the optimum", Dials, ByNumber, ByLetter, ByEnum,
                   ByText, ByStruct) {
    const auto found = ramify::bfs(Dials{});
    CHECK(found.value == 6);
    CHECK(found.status == ramify::status::optimal);
    CHECK(found.stats.hits("move-pairs") > 0);
}

#endif
