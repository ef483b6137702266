// A value is never taken for less than it holds: not for its elements alone, and not for its base.
#include <doctest/doctest.h>

#include <bitset>
#include <cmath>
#include <filesystem>
#include <map>
#include <ramify/detail/model/checks.hpp>
#include <ramify/detail/reflect/digest.hpp>
#include <ramify/detail/reflect/key.hpp>
#include <ramify/value.hpp>
#include <span>
#include <stack>
#include <string>
#include <unordered_set>
#include <variant>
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

// A view is found in what cannot be taken apart too.
struct Id {
    explicit Id(long n) : number(n) {}
    long number;
};
template <class Base>
struct Extended : Base {
    int turn;
};
template <class Field>
struct Beside {
    Id before;
    Field field;
    Id after;
};
struct Tree : Place {
    std::vector<Tree> children;
    std::optional<std::string> name;
    char marks[100];
};
static_assert(Borrows<Extended<Viewing>> && Borrows<Extended<Referring>> && Borrows<Extended<std::span<int>>>);
static_assert(Borrows<Beside<std::string_view>> && Borrows<Beside<const char*>> && Borrows<Beside<const int&>>);
static_assert(Borrows<Beside<std::optional<std::string_view>>> && Borrows<Extended<Beside<Viewing>>>);
static_assert(Borrows<std::variant<int, std::string_view>> && Borrows<std::stack<std::string_view>>);
static_assert(!Borrows<std::tuple<Tree, Fuelled, Stack, Extended<Word>, Extended<Beside<std::string>>>>);
static_assert(!Borrows<Beside<std::variant<int, std::string>>> && !Borrows<std::shared_ptr<Viewing>>);

struct Careless {
    int x;
    bool operator==(const Careless& other) { return x == other.x; }
};
struct Heir : Careless {};
struct Grasping : std::string {
    bool operator==(Grasping& other) const { return size() == other.size(); }
};
struct Careful {
    Careless part;
    bool operator==(const Careful& other) const { return part.x == other.part.x; }
};
static_assert(ignores_equals<Careless>() && ignores_equals<Heir>() && ignores_equals<std::vector<Grasping>>());
static_assert(!ignores_equals<std::tuple<Careful, Place, Named, Fuelled, Word, Board, Shelf, Tray>>());

// A resource is never compared lexicographically, unless its own < says so.
using Two = std::pair<int, int>;
struct Total : Two {
    bool operator<(const Total& other) const { return first + second < other.first + other.second; }
};
struct Subtotal : Total {};
struct Digits {
    std::vector<int> digits;
    auto operator<=>(const Digits&) const = default;
};
static_assert(!Resource<Board> && !Resource<Stack> && !Resource<std::pair<int, Board>> && !Resource<std::stack<int>>);
static_assert(!Resource<std::optional<Two>> && !Resource<std::variant<int, Two>> && !Resource<std::optional<Board>>);
static_assert(Resource<Total> && Resource<Subtotal> && Resource<Digits> && Resource<ramify::lex<int, int>>);
static_assert(Resource<Word> && Resource<std::optional<int>> && Resource<std::tuple<const int&, std::array<Two, 2>>>);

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
