// What a beam keeps, and what that costs. Its proofs are tested on random graphs.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <ramify/search/beam.hpp>
#include <ramify/search/search.hpp>
#include <set>
#include <vector>

#include "support/allocations.hpp"
#include "support/random_graph.hpp"

namespace {

struct Candidate {
    int score;
    std::size_t niche;
};

// The start leads to every candidate, and each of those that the beam keeps notes it when expanded.
std::set<int> kept_by_beam(const std::vector<Candidate>& all, std::size_t width,
                           const std::vector<std::size_t>& quotas) {
    std::set<int> kept;
    const auto successors = [&](const Candidate& here, auto& emit) {
        if (here.score >= 0) return void(kept.insert(here.score));
        for (const Candidate& next : all) emit(next);
    };
    ramify::beam(ramify::problem(Candidate{-1, 0})
                     .successors(successors)
                     .score([](const Candidate& here) { return here.score; })
                     .niche([](const Candidate& here) { return here.niche; }),
                 {.width = width, .quotas = quotas, .depth = 2});
    return kept;
}

std::set<int> kept_by_sorting(std::vector<Candidate> all, std::size_t width, std::vector<std::size_t> quotas) {
    std::ranges::sort(all, std::ranges::greater{}, &Candidate::score);
    std::set<int> kept;
    for (const Candidate& next : all) {
        const bool owed = next.niche < quotas.size() && quotas[next.niche] > 0;
        if (kept.size() < width || owed) kept.insert(next.score);
        if (owed) --quotas[next.niche];
    }
    return kept;
}

// A large state, changed in place, in which each move gains a pseudo-random amount.
struct Board {
    using value_type = int;
    using move_type = std::uint32_t;
    static constexpr auto sense = ramify::maximise;

    std::uint64_t hash = 1;
    std::array<char, 2500> cells{};

    [[nodiscard]] std::uint64_t after(move_type move) const { return (hash + move) * 0x9E3779B97F4A7C15 >> 7; }
    [[nodiscard]] int gain(move_type move) const { return static_cast<int>(after(move) % 100); }

    void moves(auto&& emit) const {
        for (move_type move = 0; move < 4; ++move) emit(move, gain(move));
    }
    std::uint64_t apply(move_type move) { return std::exchange(hash, after(move)); }
    void undo(std::uint64_t before) { hash = before; }
    [[nodiscard]] std::uint64_t key() const { return hash; }
};

int best_gain(const Board& board, int depth) {
    int best = 0;
    for (std::uint32_t move = 0; move < 4 && depth > 0; ++move) {
        best = std::max(best, board.gain(move) + best_gain({board.after(move)}, depth - 1));
    }
    return best;
}

}  // namespace

TEST_CASE("a layer keeps its best, and then more until each niche has its quota") {
    for (unsigned seed = 0; seed < 500; ++seed) {
        INFO("seed ", seed);
        graphs::Random random(seed);
        std::vector<Candidate> all;
        for (int score = random.between(0, 400); score >= 0; --score) {
            all.push_back({score, random.one_in(10) ? 1 : random.below(4)});
            std::swap(all.back(), all[random.below(all.size())]);
        }
        const std::size_t width = 1 + random.below(20);
        std::vector<std::size_t> quotas(random.below(4));
        for (std::size_t& quota : quotas) quota = random.below(12);
        CHECK(kept_by_beam(all, width, quotas) == kept_by_sorting(all, width, quotas));
    }
}

TEST_CASE("without a goal, the best line of full depth is the solution") {
    const auto found = ramify::beam(Board{}, {.width = 5000, .depth = 6});
    CHECK(found.status == ramify::status::optimal);
    CHECK(found.value == best_gain({}, 6));
    CHECK(ramify::beam(Board{}, {.width = 2, .depth = 6}).status == ramify::status::feasible);
    CHECK_THROWS_AS(ramify::beam(Board{}), ramify::error);
}

TEST_CASE("memory does not grow with width times depth, and the moves still add up") {
    const auto shallow = ramify::beam(Board{}, {.width = 200, .depth = 300});
    const auto deep = ramify::beam(Board{}, {.width = 200, .depth = 3000});
    CHECK(deep.stats.peak_bytes < 2 * shallow.stats.peak_bytes);

    Board board;
    int total = 0;
    for (const std::uint32_t move : deep.moves) {
        total += board.gain(move);
        board.apply(move);
    }
    CHECK(deep.moves.size() == 3000);
    CHECK(deep.value == total);
    CHECK(deep.path.back().hash == board.hash);
}

TEST_CASE("a repeated in-place beam allocates nothing once it is warm") {
    auto search = ramify::search(ramify::beam, Board{}, {.width = 100, .depth = 50});
    const auto play = [&] {
        for (std::uint64_t turn = 1; turn < 6; ++turn) {
            search.reset(Board{turn});
            REQUIRE(search.run().moves.size() == 50);
        }
    };
    play();
    const long warm = support::allocations.made;
    play();
    CHECK(support::allocations.made == warm);
}
