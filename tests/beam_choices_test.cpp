// What a beam prefers when values or scores tie, and which line it gives when it has no solution.
#include <doctest/doctest.h>
#include <algorithm>
#include <chrono>
#include <vector>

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

namespace {

// 'W' ends the game at once with so many points, 'D' is a dead end with more, and 'n' gains one point.
struct Game {
    using move_type = char;
    int points = 0;
    char last = ' ';

    void successors(int prize, auto&& emit) const {
        if (last == 'D') return;
        if (last == ' ') emit({prize, 'W'}, 'W');
        if (last == ' ') emit({2000, 'D'}, 'D');
        emit({points + 1, 'n'}, 'n');
    }
    [[nodiscard]] bool terminal() const { return last == 'W'; }
    [[nodiscard]] int score() const { return points; }
};

// A move lasts one to three turns, and the game twelve.
struct Shifts {
    using value_type = int;
    using move_type = int;
    static constexpr auto sense = ramify::maximise;
    int turn = 0, skill = 0;

    void moves(auto&& emit) const {
        for (int turns = 1; turns <= 3 && turn + turns <= 12; ++turns)
            emit(turns, (turn * 7 + skill + turns) % 5 * turns);
    }
    void apply(int turns) { *this = {turn + turns, skill + turns % 2}; }
    void undo(int turns) { *this = {turn - turns, skill - turns % 2}; }
    [[nodiscard]] bool terminal() const { return turn == 12; }
    [[nodiscard]] int stage() const { return turn; }
    [[nodiscard]] int key() const { return 100 * turn + skill; }
    [[nodiscard]] int score(int so_far) const { return so_far + skill; }
};

int best_of_shifts(const Shifts& from) {
    int best = 0;
    from.moves([&](int turns, int gain) {
        Shifts next = from;
        next.apply(turns);
        best = std::max(best, gain + best_of_shifts(next));
    });
    return best;
}

// Walks along a line, where no state ever returns, or round a ring.
struct Walk {
    struct Track {
        int length;
        bool ring;
    };
    int step = 0, lane = 0;

    void successors(const Track& track, auto&& emit) const {
        for (const int turn : {1, 2, 3})
            emit({track.ring ? (step + 1) % track.length : step + 1, (lane * 3 + turn) % 200});
    }
    [[nodiscard]] bool goal(const Track& track) const { return step == track.length; }
    [[nodiscard]] int score() const { return step; }
};

}  // namespace

TEST_CASE("a game that is over competes by its score, and a dead end does not") {
    for (const unsigned threads : {1U, 2U}) {
        const auto play = [&](int prize) {
            return ramify::beam(ramify::problem(Game{}, int{prize}), {.width = 10, .depth = 5}, {.threads = threads});
        };
        CHECK(play(1000).moves == std::vector{'W'});
        CHECK(play(4).moves == std::vector(5, 'n'));
    }
}

TEST_CASE("a bot that is stopped has moves, and does not settle for an early loss") {
    auto search = ramify::search(ramify::beam, ramify::problem(Game{}, -1), {.width = 10, .depth = 50});
    const auto& stopped = search.run({.node_limit = 10});
    CHECK_FALSE(stopped);
    REQUIRE_FALSE(stopped.moves.empty());
    CHECK(stopped.moves.front() == 'n');
    CHECK(search.run().moves.size() == 50);
}

TEST_CASE("score_after and key_after go with stages, and a score may read the value so far") {
    const auto previewed =
        ramify::problem(Shifts{})
            .score_after([](const Shifts& s, int turns, int so_far) { return so_far + s.skill + turns % 2; })
            .key_after([](const Shifts& s, int turns) { return s.key() + 100 * turns + turns % 2; });
    const auto told = previewed.stage_after([](const Shifts& s, int turns) { return s.turn + turns; });
    CHECK(ramify::beam(Shifts{}, {.width = 20}).value == best_of_shifts({}));
    CHECK(ramify::beam(previewed, {.width = 20}).value == best_of_shifts({}));
    CHECK(ramify::beam(told, {.width = 1}).moves == ramify::beam(previewed, {.width = 1}).moves);
    CHECK(ramify::beam(told, {.width = 20}).status == ramify::status::optimal);
}

TEST_CASE("a beam forgets old keys unless they come back, and a long cycle still ends") {
    const auto line = ramify::beam(ramify::problem(Walk{}, Walk::Track{4000, false}), {.width = 200});
    CHECK(line.value == 4000);
    CHECK(line.stats.peak_bytes < 4000 * 200 * sizeof(Walk) * 2);
    const auto ring =
        ramify::beam(ramify::problem(Walk{}, Walk::Track{500, true}), {.width = 200}, {.node_limit = 2'000'000});
    CHECK(ring.status == ramify::status::infeasible);
}

TEST_CASE("with a time limit, a beam reaches a far goal whatever its width") {
    const auto endless_lanes =
        ramify::problem(Walk{}, Walk::Track{1000, false}).successors([](const Walk& at, auto&& emit) {
            for (const int turn : {1, 2, 3}) emit(Walk{at.step + 1, (at.lane * 3 + turn) % 100'000'007});
        });
    const ramify::options limit{.time_limit = std::chrono::seconds(2)};
    CHECK(ramify::beam(endless_lanes, limit).value == 1000);
    CHECK(ramify::beam(endless_lanes, {.width = 10'000'000}, limit).value == 1000);
}
