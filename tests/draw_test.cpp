#include <doctest/doctest.h>

#include <cstddef>
#include <ramify/inspect/draw.hpp>
#include <string>
#include <tuple>

namespace {

// Pays an amount in the fewest coins.
struct Change {
    using move_type = int;
    int owed = 0;

    void successors(auto&& emit) const {
        for (const int coin : {4, 3, 1}) emit(Change{owed - coin}, coin);
    }
    [[nodiscard]] bool goal() const { return owed == 0; }

    static auto prunings() {
        return std::tuple{
            ramify::skip_move("few-ones", ramify::exact, [](Change c, int coin) { return coin == 1 && c.owed > 5; }),
            ramify::drop_state("overpaid", ramify::exact, [](Change c) { return c.owed < 0; }),
            ramify::force_move("greedy", ramify::heuristic, [](Change c, int coin) { return coin <= c.owed; })};
    }
};

int count(const std::string& text, const std::string& part) {
    int found = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
}

TEST_CASE("the solution is marked, and each cut names its rule") {
    // 6 gives 2 and 3; 2 gives 1; 3 gives 0, and then another 2, which can no longer win; nor can the 1.
    const std::string dot = ramify::draw(Change{6});
    CHECK(dot.starts_with("digraph"));
    CHECK(count(dot, " -> ") == 9);
    CHECK(count(dot, "fillcolor") == 3);
    CHECK(count(dot, R"*("(0)\nso far 2", color="#2e7d32")*") == 1);
    CHECK(count(dot, R"*("(5)\ncut by few-ones")*") == 1);
    CHECK(count(dot, "cut by overpaid") == 3);
    CHECK(count(dot, "cut by bound") == 2);
    CHECK(count(dot, R"(label="best 2")") == 1);
}

TEST_CASE("the options choose the prunings") {
    const std::string greedy = ramify::draw(Change{6}, {.with = {"greedy"}});
    CHECK(count(greedy, "cut by greedy") == 6);
    CHECK(count(greedy, R"(label="best 3")") == 1);
    CHECK(count(ramify::draw(Change{10}), "cut by duplicates") > 0);
    CHECK(count(ramify::draw(Change{10}, {.without = {"duplicates"}}), "cut by duplicates") == 0);
}

TEST_CASE("a large search is cut short, and says so") {
    CHECK(count(ramify::draw(Change{100'000}), " -> ") <= 300);
    const std::string dot = ramify::draw(Change{100}, {.node_limit = 2});
    CHECK(count(dot, " -> ") == 6);
    CHECK(count(dot, "no solution when the search was stopped") == 1);
}

TEST_CASE("labels stay text") {
    const std::string dot = ramify::draw(Change{0}, [](const Change&) { return "a\"];\\N &lt;\nb"; });
    CHECK(count(dot, R"(label="a\"];\\N &amp;lt;\nb\nso far 0")") == 1);
}

}  // namespace
