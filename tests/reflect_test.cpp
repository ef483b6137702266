// A value is never taken for less than it holds: not for its elements alone, and not for its base.
#include <doctest/doctest.h>

#include <bitset>
#include <cmath>
#include <filesystem>
#include <map>
#include <ramify/detail/reflect/digest.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace {

using namespace ramify::detail;

class Tray {
public:
    explicit Tray(bool open) : open_(open) {}
    [[nodiscard]] auto begin() const { return cups_.begin(); }
    [[nodiscard]] auto end() const { return cups_.end(); }
    bool operator==(const Tray&) const = default;

private:
    std::vector<int> cups_{0, 0};
    bool open_;
};

// It has no ==, and no padding.
class Shelf {
public:
    Shelf(int first, int hidden) : items_{first, 0}, hidden_(hidden) {}
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }
    [[nodiscard]] int hidden() const { return hidden_; }

private:
    std::array<int, 2> items_;
    int hidden_;
};

struct Word : std::string {};
struct Board : std::array<int, 3> {};
struct Stack : std::vector<int> {
    int fuel = 0;
};

struct Place {
    int x;
    bool operator==(const Place&) const = default;
};
struct Named : Place {};
struct Fuelled : Place {
    int fuel;
};

struct Viewing {
    std::optional<std::pair<int, std::string_view>> cells;
};
struct Referring {
    const std::string& cells;
    int turn;
};

static_assert(Hashable<Word> && Savable<Word> && Hashable<Board> && SavedAsBytes<Board>);
static_assert(!Hashable<Stack> && !Savable<Stack> && !Savable<Tray>);
static_assert(HasOwnEquals<Place> && HasOwnEquals<Named> && !HasOwnEquals<Fuelled>);
static_assert(Borrows<Viewing> && Borrows<Referring> && Borrows<std::vector<std::span<int>>>);
static_assert(!Borrows<std::tuple<const std::string&, std::pair<const int&, int>>> && !Borrows<Tray>);

template <class Key>
void check_apart(const Key& key, const Key& other) {
    CHECK(same_key(key, Key(key)));
    CHECK(hash_of(key) == hash_of(Key(key)));
    CHECK_FALSE(same_key(key, other));
}

std::optional<std::uint64_t> digest_of(const auto& instance) {
    digest sum;
    return add_visible(sum, instance) ? std::optional(sum.value()) : std::nullopt;
}

}  // namespace

TEST_CASE("what a class holds besides its elements or its base tells keys apart") {
    check_apart(Tray(false), Tray(true));
    check_apart(std::vector{Tray(false)}, std::vector{Tray(true)});
    check_apart(Fuelled{{1}, 2}, Fuelled{{1}, 3});
    check_apart(Named{{1}}, Named{{2}});
    check_apart(Word{"ab"}, Word{"ac"});
    check_apart(Board{{1, 2, 3}}, Board{{1, 2, 4}});
    check_apart(Shelf(1, 0), Shelf(2, 0));
    CHECK_THROWS_WITH(same_key(Shelf(1, 0), Shelf(1, 5)), doctest::Contains("needs an operator=="));
}

TEST_CASE("without an == that says otherwise, a NaN is the same as any other") {
    const std::pair<int, double> unset{1, NAN};
    check_apart(unset, {1, 0.0});
    CHECK(hash_of(unset) == hash_of(std::pair<int, double>{1, -NAN}));
}

TEST_CASE("an instance is digested whole, or is known not to be") {
    struct Roads {
        std::vector<std::vector<int>> out;
        std::map<std::string, double> tolls;
        std::bitset<3> open;
    };
    const Roads roads{{{1}, {}}, {{"a", 0.5}}, 1};
    REQUIRE(digest_of(roads));
    CHECK(digest_of(roads) == digest_of(Roads(roads)));
    CHECK(digest_of(roads) != digest_of(Roads{{{}, {1}}, roads.tolls, 1}));
    CHECK(digest_of(roads) != digest_of(Roads{roads.out, {{"a", 0.5 + 1e-12}}, 1}));
    CHECK(digest_of(roads) != digest_of(Roads{roads.out, roads.tolls, 2}));
    CHECK(digest_of(std::unordered_set{1, 2, 3}) == digest_of(std::unordered_set{3, 2, 1}));

    struct Cached {
        int size;
        mutable std::vector<int> memo;
    };
    CHECK_FALSE(digest_of(Cached{}));
    CHECK_FALSE(digest_of(std::pair{1, &roads}));
    CHECK_FALSE(digest_of(std::vector{Tray(true)}));
    CHECK_FALSE(digest_of(std::filesystem::path("a")));
}
