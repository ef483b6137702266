// What a beam prefers when values or scores tie, and which line it gives when it has no solution.
#include <doctest/doctest.h>

#include <ramify/search/anytime_beam.hpp>
#include <ramify/search/beam.hpp>
#include <ramify/search/search.hpp>

#include <cstddef>
#include <optional>

namespace {

// Each move appends a digit. A 0 costs `zero_costs`, and a 1 is free.
struct Digits {
    using value_type = int;
    struct Rules {
        int zero_costs = 0;
        int (*score)(int number) = [](int /*number*/) { return 0; };
        int dead_end = -1;
    };

    int number = 1;

    void successors(const Rules& rules, auto&& emit) const {
        emit({2 * number}, rules.zero_costs);
        emit({2 * number + 1}, 0);
    }
    [[nodiscard]] int score(const Rules& rules) const { return rules.score(number); }
    [[nodiscard]] std::optional<int> bound(const Rules& rules) const {
        return number == rules.dead_end ? std::nullopt : std::optional(0);
    }
};

}  // namespace

TEST_CASE("equal scores go to the better value") {
    CHECK(ramify::beam(ramify::problem(Digits{}, Digits::Rules{100}), {.width = 1, .depth = 10}).value == 0);
}

TEST_CASE("equal values go to the better score, and a dead end is no solution") {
    Digits::Rules rules{0, [](int number) { return number; }};
    CHECK(ramify::beam(ramify::problem(Digits{}, rules), {.width = 100, .depth = 4}).path.back().number == 31);
    rules.dead_end = 31;
    CHECK(ramify::beam(ramify::problem(Digits{}, rules), {.width = 100, .depth = 4}).path.back().number == 30);
}

TEST_CASE("a wider pass does not take back the line that a narrower one found") {
    const auto problem = ramify::problem(Digits{}, Digits::Rules{}).goal([](const Digits&) { return false; });
    auto search = ramify::search(ramify::anytime_beam, problem, {.depth = 12});
    std::size_t longest = 0;
    for (int call = 0; call < 40; ++call) {
        const std::size_t length = search.run({.node_limit = 5}).closest.path.size();
        CHECK(length >= longest);
        longest = length;
    }
    CHECK(longest == 13);
}
