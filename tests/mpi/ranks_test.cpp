// What only arises with ranks: wide layers, states that own memory, and trouble on one rank alone. Every rank runs all
// of this. The program starts and ends MPI itself.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <new>
#include <numeric>
#include <ramify/mpi/mpi.hpp>
#include <ramify/search/beam.hpp>
#include <ramify/search/explore.hpp>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "support/network.hpp"

namespace {

using namespace std::chrono_literals;
using doctest::Contains;
using ramify::stopped;

struct Rules {
    std::uint64_t branching = 4;
    std::function<void(const std::string&)> on_expansion = [](const std::string& /*text*/) {};
};

// A word that grows by a character a move. Nothing merges and no two scores are equal, so a beam has no choice.
class Word {
public:
    using value_type = int;
    static constexpr auto sense = ramify::maximise;

    void successors(const Rules& rules, auto&& emit) const {
        rules.on_expansion(text_);
        for (std::uint64_t symbol = 0; symbol < rules.branching; ++symbol) {
            Word longer = *this;
            longer.text_ += static_cast<char>('a' + symbol % 26);
            longer.code_ = (code_ ^ code_ >> 29 ^ symbol << 8) * 0x9E3779B97F4A7C15 + 1;
            emit(longer, static_cast<int>(longer.code_ >> 40 & 1023));
        }
    }
    std::uint64_t key() const { return code_; }
    std::uint64_t score() const { return code_; }
    int niche() const { return static_cast<int>(code_ >> 61); }  // the low niches score worst
    const std::string& text() const { return text_; }

    void save(auto& out) const { out(text_, code_); }
    void load(auto& in) { in(text_, code_); }

private:
    std::string text_;
    std::uint64_t code_ = 1;
};

struct Ceiling {
    int limit = 0;
    int far_away = 0;  // changes nothing near the start
};

struct Counter {
    int n = 1;

    void successors(const Ceiling& ceiling, auto&& emit) const {
        if (n < ceiling.limit) emit(Counter{n + 1});
        if (n == 50'000) emit(Counter{ceiling.far_away});
    }
    bool goal() const { return n == 100; }
};

// Within a stage, which is the number of keys held, it can go to and fro.
struct Walker {
    int x = 0;
    int keys = 0;

    void successors(auto&& emit) const {
        if (x > 0) emit(Walker{x - 1, keys});
        if (x < 6) emit(Walker{x + 1, keys});
        if (x == 6 && keys == 0) emit(Walker{5, 1});
    }
    bool goal() const { return x == 0 && keys == 1; }
    int stage() const { return keys; }
};

// It changes in place, and has an index.
struct Dial {
    using move_type = int;
    int at = 0;

    static void moves(auto&& emit) {
        for (const int turn : {7, 30}) emit(turn);
    }
    void apply(int turn) { at = (at + turn) % 1000; }
    void undo(int turn) { at = (at + 1000 - turn) % 1000; }
    bool goal() const { return at == 999; }
    std::size_t rank() const { return static_cast<std::size_t>(at); }
    static std::size_t ranks() { return 1000; }
    static Dial unrank(std::size_t rank) { return {static_cast<int>(rank)}; }
};

bool is_last() { return ramify::mpi::rank() == ramify::mpi::size() - 1; }

// Makes the last rank call `trouble` from its hook, well into the search.
Rules troubled(const std::function<void()>& trouble) {
    return {.on_expansion = [trouble, calls = 0, last = is_last()](const std::string& /*text*/) mutable {
        if (last && ++calls >= 1500) trouble();
    }};
}

// Two searches that would never end.
const std::vector<std::function<stopped(const Rules&, const ramify::options&)>> endless{
    [](const Rules& rules, const ramify::options& options) {
        return ramify::mpi::explore(ramify::problem(Word{}, rules), options).stopped;
    },
    [](const Rules& rules, const ramify::options& options) {
        const auto found = ramify::mpi::anytime_beam(ramify::problem(Word{}, rules), {.depth = 30}, options);
        if (found) CHECK((found.status == ramify::status::feasible && found.path.size() == 31));
        return found.stopped;
    },
};

ramify::options only_on_last(const ramify::options& options) { return is_last() ? options : ramify::options{}; }

}  // namespace

TEST_CASE("a beam keeps just the states that it would in one process") {
    const Rules rules;
    const auto problem = ramify::problem(Word{}, rules);
    for (const ramify::beam_settings& settings : {ramify::beam_settings{.width = 7, .depth = 20},
                                                  {.width = 300, .quotas = {100, 0, 5}, .depth = 12},
                                                  {.width = 3000, .depth = 12}}) {
        INFO("width ", settings.width);
        const auto alone = ramify::beam(problem, settings);
        const auto shared = ramify::mpi::anytime_beam(problem, settings, {.node_limit = alone.stats.expanded});
        REQUIRE(shared.value == alone.value);
        CHECK(shared.path.back().text() == alone.path.back().text());
        CHECK(shared.stats.generated == alone.stats.generated);
    }
}

TEST_CASE("a beam's memory does not grow with its depth") {
    const Rules rules{.branching = 2};
    const auto peak = [&](std::size_t depth) {
        const auto found = ramify::mpi::anytime_beam(ramify::problem(Word{}, rules), {.width = 500, .depth = depth},
                                                     {.node_limit = 500 * depth});
        CHECK(found.path.size() == depth + 1);
        return found.stats.peak_bytes;
    };
    CHECK(peak(180) < peak(60) * 5 / 4);
}

TEST_CASE("layers of many batches are shared evenly, and a state may have more children than a batch holds") {
    const Rules rules{.branching = 30'000};
    std::uint64_t own = 0;
    for (const auto& entry : ramify::mpi::explore(ramify::problem(Word{}, rules), {.node_limit = 1}).table)
        own += entry.state.text().size();
    const auto even = static_cast<double>(rules.branching) / ramify::mpi::size();
    CHECK(static_cast<double>(own) == doctest::Approx(even).epsilon(0.05));

    const Rules few;
    const auto all = ramify::mpi::explore(ramify::problem(Word{}, few), {.node_limit = 5461});
    CHECK(all.layers == std::vector<std::size_t>{1, 4, 16, 64, 256, 1024, 4096, 16'384});
    CHECK(all.stopped == stopped::node_limit);
    CHECK(std::ssize(all.shares) == ramify::mpi::size());
    for (const ramify::mpi::share& each : all.shares) CHECK((each.states_sent > 0) == (all.shares.size() > 1));
}

TEST_CASE("a state that changes in place is copied, and the indices of rank() are shared out") {
    const auto alone = ramify::explore(Dial{});
    CHECK(ramify::mpi::bfs(Dial{}).value == alone.table.value({999}));
    CHECK(ramify::mpi::anytime_beam(Dial{}).value == alone.table.value({999}));
    for (const ramify::keep kept : {ramify::keep::counts, ramify::keep::values, ramify::keep::paths}) {
        const auto shared = ramify::mpi::explore(Dial{}, {.keep = kept});
        CHECK(shared.layers == alone.layers);
        for (int at = 0; at < 1000 && kept != ramify::keep::counts; at += 97) {
            CHECK(shared.table.value({at}) == alone.table.value({at}));
            if (kept == ramify::keep::paths)
                CHECK(std::ssize(shared.table.path({at}).moves) == alone.table.value({at}));
        }
    }
}

TEST_CASE("a limit on one rank stops all") {
    std::stop_source stop;
    stop.request_stop();
    for (const auto& search : endless) {
        CHECK(search({}, only_on_last({.time_limit = 30ms})) == stopped::time_limit);
        CHECK(search({}, only_on_last({.time_limit = 0ms})) == stopped::time_limit);
        CHECK(search({}, only_on_last({.node_limit = 1000})) == stopped::node_limit);
        CHECK(search({}, only_on_last({.stop = stop.get_token()})) == stopped::cancelled);
        for (std::size_t bytes = 0; bytes < 400'000; bytes += 1000 + bytes / 2)
            CHECK(search({}, only_on_last({.memory_limit = bytes})) == stopped::memory_limit);
    }
}

TEST_CASE("a rank in the middle of a long round hears of a stop") {
    std::stop_source stop;
    int slow_calls = 0;
    // After the start no state has children, so no send buffer fills, and the last rank's round would take many
    // seconds.
    Rules rules;
    rules.on_expansion = [&](const std::string& text) {
        rules.branching = text.empty() ? 20'000 : 0;
        if (!is_last()) return;
        ++slow_calls;
        std::this_thread::sleep_for(2ms);
    };
    const auto on_progress = [&](const ramify::progress& /*unused*/) {
        if (ramify::mpi::rank() == 0 && rules.branching == 0) stop.request_stop();
    };
    const auto all =
        ramify::mpi::explore(ramify::problem(Word{}, rules), {.stop = stop.get_token(), .progress = on_progress});
    CHECK(all.stopped == stopped::cancelled);
    CHECK(slow_calls < 2500);
}

TEST_CASE("an exception on one rank is thrown on all, and the next search works") {
    const std::string where = is_last() ? "" : "on rank " + std::to_string(ramify::mpi::size() - 1) + ": ";
    for (const auto& search : endless) {
        CHECK_THROWS_WITH_AS(search(troubled([] { throw std::runtime_error("no luck"); }), {}),
                             (where + "no luck").c_str(), std::runtime_error);
        CHECK_THROWS_WITH_AS(search(troubled([] { throw ramify::error("broken"); }), {}), (where + "broken").c_str(),
                             ramify::error);
        CHECK_THROWS_AS(search(troubled([] { throw std::bad_alloc(); }), {}), std::bad_alloc);
        CHECK_THROWS(search(troubled([] { throw 7; }), {}));
        CHECK_THROWS_WITH(search({}, only_on_last({.with = {"magic"}})), Contains("no pruning is named 'magic'"));
        CHECK_THROWS_WITH(search({}, only_on_last({.checkpoint = "run.ckpt"})), Contains("needs an identity"));
        const auto refuse = [](const ramify::progress& /*unused*/) { throw std::runtime_error("seen enough"); };
        CHECK_THROWS_WITH(search({}, only_on_last({.progress = refuse})), Contains("seen enough"));
    }
    const Rules rules;
    const auto on_better = [](const auto& /*unused*/) {
        if (is_last()) throw std::runtime_error("good enough");
    };
    CHECK_THROWS_WITH(ramify::mpi::anytime_beam(ramify::problem(Word{}, rules), {.depth = 30}, on_better),
                      Contains("good enough"));
}

TEST_CASE("ranks that disagree are told so") {
    const Rules rules;
    const auto problem = ramify::problem(Word{}, rules);
    const ramify::mpi::exploration_for<decltype(problem)> all = ramify::mpi::explore(problem, {.node_limit = 5});
    const auto counted = ramify::mpi::explore(problem, {.keep = ramify::keep::counts}, {.node_limit = 5});
    CHECK_THROWS_WITH(static_cast<void>(counted.table.contains({})), "explore kept only counts");
    if (ramify::mpi::size() == 1) return;

    CHECK_THROWS_WITH(ramify::mpi::anytime_beam(problem, {.depth = is_last() ? 3U : 4U}), Contains("same settings"));
    CHECK_THROWS_WITH(ramify::mpi::explore(problem, only_on_last({.without = {"duplicates"}})), Contains("prunings"));
    CHECK_THROWS_WITH(ramify::mpi::explore(problem, only_on_last({.checkpoint = {"run.ckpt", 1s, "words"}})),
                      Contains("all with a checkpoint or none"));
    Word other;
    Word{}.successors(rules, [&](const Word& child, int /*unused*/) { other = is_last() ? child : other; });
    CHECK_THROWS_WITH(ramify::mpi::explore(ramify::problem(other, rules)), Contains("same problem"));
    CHECK_THROWS_WITH(ramify::mpi::anytime_beam(problem.targets({other}), {.depth = 3}), Contains("same problem"));
    CHECK_THROWS_WITH(static_cast<void>(all.table.contains(other)), Contains("about the same state"));
}

TEST_CASE("ranks that hold different instances are told so") {
    const Ceiling usual{.limit = 100'000};
    CHECK(ramify::mpi::bfs(ramify::problem(Counter{}, usual)).value == 99);
    if (ramify::mpi::size() == 1) return;

    const auto told = Contains("same problem and instance");
    for (const Ceiling& other : {Ceiling{}, Ceiling{.limit = usual.limit, .far_away = 7}}) {
        const auto problem = ramify::problem(Counter{}, is_last() ? other : usual);
        CHECK_THROWS_WITH_AS(ramify::mpi::bfs(problem), told, ramify::error);
    }

    // The library cannot look into these rules, but it sees what they do.
    const Rules rules{.branching = is_last() ? 3U : 4U};
    for (const auto& search : endless) CHECK_THROWS_WITH_AS(search(rules, {.node_limit = 1000}), told, ramify::error);
}

TEST_CASE("a cycle that improves the value is an error on every rank") {
    for (const int length : {1, 2, 7, 300}) {
        CAPTURE(length);
        const auto ring = [=](int at, auto& emit) { emit((at + 1) % length, at == 0 ? -length : 1); };
        const auto problem = support::from_zero(support::Network<int>{ring, -1, [](int /*unused*/) { return -1000; }});
        const auto told = Contains("a cycle improves");
        const ramify::options limit{.node_limit = 100'000};
        CHECK_THROWS_WITH_AS(ramify::mpi::bfs(problem, limit), told, ramify::error);
        CHECK_THROWS_WITH_AS(ramify::mpi::explore(problem, limit), told, ramify::error);
        CHECK_THROWS_WITH_AS(ramify::mpi::anytime_beam(problem, limit), told, ramify::error);
        CHECK(ramify::mpi::anytime_beam(problem, {.depth = 100}, limit).stopped == stopped::finished);
    }
}

TEST_CASE("a stage with a cycle ends") {
    const auto found = ramify::mpi::anytime_beam(Walker{}, {.node_limit = 100'000});
    CHECK(found.stopped == stopped::finished);
    CHECK(found.status == ramify::status::optimal);
    CHECK(found.value == 12);
}

TEST_CASE("groups of ranks search apart") {
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, ramify::mpi::rank() % 2, 0, &half);
    const Rules rules{.branching = 2 + static_cast<std::uint64_t>(ramify::mpi::rank() % 2)};
    const auto all = ramify::mpi::explore.on(half)(ramify::problem(Word{}, rules), {.node_limit = 1});
    MPI_Comm_free(&half);
    CHECK(all.layers == std::vector<std::size_t>{1, rules.branching});
    CHECK(std::ssize(all.shares) == (ramify::mpi::size() + 1 - ramify::mpi::rank() % 2) / 2);
    CHECK(all.table.contains({}));
    CHECK_THROWS_WITH(ramify::mpi::explore.on(half)(ramify::problem(Word{}, rules)), Contains("MPI_COMM_NULL"));
}

TEST_CASE("broadcast gives all ranks what the first one returns or throws") {
    const auto count_up = [] {
        std::vector<int> numbers(100'000);
        std::iota(numbers.begin(), numbers.end(), ramify::mpi::rank());
        return numbers;
    };
    const std::vector<int> numbers = ramify::mpi::broadcast(count_up);
    CHECK(std::accumulate(numbers.begin(), numbers.end(), 0LL) == 4'999'950'000);
    const auto refuse = []() -> int { throw std::runtime_error("no such file"); };
    CHECK_THROWS_WITH(ramify::mpi::broadcast(refuse), Contains("no such file"));
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const int status = doctest::Context(argc, argv).run();
    MPI_Finalize();
    return status;
}
