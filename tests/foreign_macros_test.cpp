// The headers compile after the macros of Qt, windows.h and contests, and the clash with Qt's `emit` is named.
#define RAMIFY_NO_BOOST
#include <doctest/doctest.h>

#include <ranges>  // which has an all() of its own

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): as people write them
#define emit
#define slots
#define signals public
#define forever for (;;)
#define foreach(item, list) for (item : list)
#define near
#define far
#define small char
#define all(list) (list).begin(), (list).end()
#define each(item, list) for (auto& item : list)
#define rep(i, n) for (int i = 0; i < (n); ++i)
// NOLINTEND(bugprone-macro-parentheses)
#include <ramify/ramify.hpp>
// clang-format on

#include <sstream>

namespace {

struct Renamed {
    int n = 0;
    void successors(auto&& out) const {
        if (n >= 0) out(Renamed{n + 1});
    }
    [[nodiscard]] bool goal() const { return n == 3; }
};

// What is left of a model that calls its parameter `emit`.
struct Clashing {
    int n = 0;
    void successors(auto&& /*emit*/) const {}
    [[nodiscard]] bool goal() const { return n == 3; }
};

}  // namespace

TEST_CASE("a model with another name for emit is searched, and one that has lost its calls is refused") {
    CHECK(ramify::bfs(Renamed{}).value == 3);
    CHECK(ramify::bfs(Renamed{-1}).status == ramify::status::infeasible);
    CHECK_THROWS_WITH_AS(ramify::bfs(Clashing{}), doctest::Contains("macro"), ramify::error);
}

TEST_CASE("a result prints") {
    std::ostringstream out;
    out << ramify::bfs(Renamed{}) << "; " << ramify::bfs(Renamed{}, {.node_limit = 1}) << "; "
        << ramify::explore(Renamed{-1}) << "; " << ramify::lex<std::int8_t, int>{65, 2};
    CHECK(out.str() ==
          "optimal, value 3, 3 expanded; unknown, bound 1, 1 expanded, stopped by node_limit; 1 states, 1 expanded; "
          "(65, 2)");
}
