// What suggest finds in naive models, of which support/naive.hpp says what is true. bench/suggest_bench.cpp tries more
// seeds, and manual/pasted_test.cpp runs the code that it prints.
#include <doctest/doctest.h>

#include <algorithm>
#include <ramify/inspect/suggest.hpp>
#include <string>
#include <vector>

#include "support/naive.hpp"
#include "support/sanitized.hpp"

namespace {

using namespace naive;

// Such as ".2 +1": the fields to ignore, and then the resources.
std::string fields(const auto& found) {
    std::string text;
    for (const std::size_t field : found.ignorable) text += " ." + std::to_string(field);
    for (const auto& each : found.resources) text += (each.more_is_better ? " +" : " -") + std::to_string(each.field);
    return text.substr(std::min<std::size_t>(1, text.size()));
}

bool says(const auto& found, const std::string& words) {
    return (found.explanation + found.code).find(words) != std::string::npos;
}

constexpr std::uint64_t work = support::sanitized ? 40'000 : 200'000;

TEST_CASE("knapsacks and their traps") {
    for (const std::uint64_t seed : {1U, 2U}) {
        const Items all = items(seed);
        const auto plain = ramify::suggest(ramify::problem(Knapsack<Sack::plain>{0, all.capacity}, all), {work, seed});
        CHECK(fields(plain) == ".2 +1");
        CHECK_FALSE(plain.proved);
        CHECK_FALSE(says(plain, "proved"));
        CHECK(says(plain, "ramify::audit"));
        CHECK(plain.move_pairs.empty());

        const auto conflict =
            ramify::suggest(ramify::problem(Knapsack<Sack::conflict>{0, all.capacity}, all), {work, seed});
        CHECK(fields(conflict).empty());
        CHECK(says(conflict, "too little evidence about field 1."));
    }
}

TEST_CASE("in a small space it is a proof") {
    const Items all = items(1, 11);
    const auto exact = ramify::suggest(ramify::problem(Knapsack<Sack::exact>{0, all.capacity}, all));
    CHECK(exact.proved);
    CHECK(exact.resources.empty());

    const auto room = ramify::suggest(ramify::problem(Walker{}, Room{12}));
    CHECK(room.move_pairs.size() == 4);
    CHECK(says(room, "proved"));
    CHECK(says(room, "ramify::exact"));
}

TEST_CASE("time is a resource only where one may wait" * doctest::skip(support::sanitized)) {
    CHECK(fields(ramify::suggest(ramify::problem(Tour<true>{}, cities(1)))) == "-2");
    CHECK(fields(ramify::suggest(ramify::problem(Tour<false>{}, cities(1, 18, 300)))).empty());
}

TEST_CASE("of a blueprint's resources, the stocks are recommended" * doctest::skip(support::sanitized)) {
    const auto found = ramify::suggest(ramify::problem(Factory{}, blueprint(2, 3, 3, 8, 3, 12)));
    CHECK(fields(found).ends_with("+1 +2 +3"));
    CHECK(says(found, "More is better in field 5 (m2[0]) too"));
    CHECK(found.move_pairs.empty());
}

TEST_CASE("pairs of moves") {
    const auto count = [](const auto& found, ramify::pair_kind kind) {
        return std::ranges::count_if(found.move_pairs, [&](const auto& each) { return each.kind == kind; });
    };
    const auto cube = ramify::suggest(ramify::problem(solved_cube(), turns()), {.work = 200'000});
    CHECK(count(cube, ramify::pair_kind::undo) == 18);
    CHECK(count(cube, ramify::pair_kind::one_move) == 36);
    CHECK(count(cube, ramify::pair_kind::commute) == 27);
    CHECK(says(cube, " and 31 other pairs\n"));
    CHECK(says(cube, "ramify::heuristic"));
    CHECK(fields(cube).empty());

    // The sample reaches neither the door nor the goal, where x and y would be seen to be no resources.
    const auto hall = ramify::suggest(ramify::problem(Walker{}, Room{100'000}), {.work = work});
    CHECK(hall.move_pairs.size() == 4);
    CHECK(fields(hall).empty());
}

struct Word {
    using move_type = std::size_t;
    std::string letters;

    void successors(auto&& emit) const {
        for (std::size_t i = 1; i < letters.size(); ++i) {
            Word next = *this;
            std::swap(next.letters[0], next.letters[i]);
            emit(next, i);
        }
    }
};

TEST_CASE("a state that cannot be taken apart gets a sentence, and its moves are still examined") {
    const auto found = ramify::suggest(Word{"abcd"});
    CHECK(says(found, "The state is not a plain struct"));
    CHECK(found.move_pairs.size() == 3);
}

TEST_CASE("it stops at a limit, and claims nothing") {
    const auto found = ramify::suggest(Word{"abcdefg"}, {.node_limit = 5});
    CHECK(found.stopped == ramify::stopped::node_limit);
    CHECK_FALSE(found.proved);
    CHECK(found.move_pairs.empty());
}

}  // namespace
