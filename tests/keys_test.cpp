// Most keys need no hash: each form of key is hashed and compared by what it holds.
#include <doctest/doctest.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <ramify/search/branch_and_bound.hpp>
#include <ramify/search/explore.hpp>
#include <set>
#include <string>
#include <tuple>
#include <unordered_set>
#include <vector>

namespace {

using ramify::detail::hash_of;
using ramify::detail::same_key;

template <class Key>
void check_key(const Key& key, const Key& same, const Key& other) {
    CHECK(same_key(key, same));
    CHECK(hash_of(key) == hash_of(same));
    CHECK_FALSE(same_key(key, other));
    CHECK(hash_of(key) != hash_of(other));
}

struct Padded {
    char small;
    std::int64_t large;
};

struct Nested {
    std::vector<Padded> parts;
    std::optional<std::string> name;
    std::array<bool, 3> flags;
};

long comparisons = 0;

// The identity as a hash, on multiples of 2^20.
struct Sparse {
    std::uint64_t number;

    friend std::size_t hash_value(const Sparse& key) { return key.number; }
    bool operator==(const Sparse& other) const {
        ++comparisons;
        return number == other.number;
    }
    void successors(auto&& emit) const { emit(Sparse{number + (1 << 20)}); }
    [[nodiscard]] bool goal() const { return number == std::uint64_t{50'000} << 20; }
    [[nodiscard]] int bound() const { return 50'000 - static_cast<int>(number >> 20); }
};

// The key refers to the state's own members, and leaves one out.
struct Tied {
    std::string word;
    int steps = 0;

    void successors(auto&& emit) const { emit(Tied{word.substr(1) + word[0], steps + 1}); }
    [[nodiscard]] auto key() const { return std::tie(word); }
    [[nodiscard]] bool goal() const { return word.empty(); }
};

}  // namespace

TEST_CASE("padding is no part of a key") {
    std::array<Padded, 2> keys{};
    std::memset(&keys[1], 0xFF, sizeof(Padded));
    for (Padded& key : keys) {
        key.small = 1;
        key.large = 2;
    }
    check_key(keys[0], keys[1], Padded{2, 1});
    check_key(Nested{{keys[0]}, "a", {}}, Nested{{keys[1]}, "a", {}}, Nested{{keys[0]}, std::nullopt, {}});
}

TEST_CASE("standard types are keys") {
    check_key<std::string>("ladder", "ladder", "ladders");
    check_key<std::bitset<100>>(5, 5, std::bitset<100>(5) << 70);
    check_key<std::pair<int, char>>({1, 2}, {1, 2}, {2, 1});
    check_key<std::vector<int>>({0}, {0}, {0, 0});
    check_key<std::vector<bool>>({true, false}, {true, false}, {false, true});
    check_key<std::vector<std::vector<int>>>({{1}, {}}, {{1}, {}}, {{}, {1}});
    check_key<std::set<int>>({1, 2}, {2, 1}, {1, 3});
    check_key<std::map<std::string, int>>({{"a", 1}}, {{"a", 1}}, {{"a", 2}});
    check_key<std::optional<int>>(0, 0, std::nullopt);
    check_key<std::array<double, 2>>({0.0, 1}, {-0.0, 1}, {1, 0.0});
}

TEST_CASE("an unordered set is the same key in any order") {
    std::unordered_set<int> roomy(1000);
    roomy.insert({30, 200, 1});
    check_key<std::unordered_set<int>>({1, 200, 30}, roomy, {1, 200, 31});
}

TEST_CASE("a key made with std::tie does not dangle") {
    const Tied start{"a string long enough for the heap"};
    CHECK(ramify::explore(start).table.size() == start.word.size());
    const auto found = ramify::branch_and_bound(start, {.table = 8});
    CHECK(found.status == ramify::status::infeasible);
    CHECK(found.stats.expanded == start.word.size());
}

TEST_CASE("a poor hash does not turn quadratic") {
    CHECK(ramify::explore(Sparse{0}, {.radius = 50'000}).table.size() == 50'001);
    CHECK(ramify::branch_and_bound(Sparse{0}).value == 50'000);
    CHECK(comparisons < 4 * 50'000);
}
