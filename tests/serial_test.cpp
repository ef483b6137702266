// States and their parts as bytes and back.
#include <ramify/detail/model/saving.hpp>
#include <ramify/detail/reflect/digest.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

namespace {

using ramify::detail::digest;
using ramify::detail::reader;
using ramify::detail::Savable;
using ramify::detail::SavedAsBytes;
using ramify::detail::writer;
using Bytes = std::vector<std::byte>;

struct Padded {
    bool flag;
    double weight;
    unsigned few : 3;
    bool operator==(const Padded&) const = default;
};

// Saves only what cannot be worked out again.
class Word {
public:
    explicit Word(std::string text = "") : text_(std::move(text)), length_(text_.size()) {}
    void save(auto& out) const { out(text_); }
    void load(auto& in) {
        in(text_);
        length_ = text_.size();
    }
    bool operator==(const Word&) const = default;

private:
    std::string text_;
    std::size_t length_;
};

struct Everything {
    std::vector<Padded> padded;
    std::map<std::string, std::set<int>> index;
    std::optional<std::pair<int, Word>> maybe;
    std::tuple<char, std::vector<bool>, std::bitset<70>> mixed;
    std::array<std::string, 2> names;
    bool operator==(const Everything&) const = default;
};

Everything everything() {
    return {{{true, 1.5, 5}, {false, -2, 1}},
            {{"a", {1, 2}}, {"", {}}},
            std::pair{7, Word("seven")},
            {'x', {true, false, true}, 99},
            {"a name too long to be kept inside the string", ""}};
}

struct Pointing {
    const int* at;
};
struct Tree {
    std::vector<Tree> children;
};
struct Overlaid {
    int first;
    union {
        std::uint32_t word;
        float number;
    };
};
struct Rigid {
    explicit Rigid(int given) : number(given) {}
    int number;
};
struct HalfRigid {
    int first = 0;
    Rigid second{1};
};

static_assert(SavedAsBytes<Padded> && SavedAsBytes<Overlaid> && SavedAsBytes<HalfRigid>);
static_assert(Savable<std::vector<Rigid>> && !SavedAsBytes<Word>);
static_assert(!Savable<Pointing> && !Savable<std::vector<Pointing>> && !Savable<std::string_view> && !Savable<Tree>);

Bytes bytes_of(const auto& thing) {
    Bytes bytes;
    writer out(bytes);
    out(thing);
    return bytes;
}

std::uint64_t digest_of(const auto& thing) {
    digest out;
    out(thing);
    return out.value();
}

// Saves and loads each state two moves from the start.
template <class Problem>
void check_states(Problem problem, auto check) {
    using Model = ramify::detail::model<Problem>;
    static_assert(ramify::detail::can_save<Model>);
    const Model model(std::move(problem));
    auto s = model.start(0);
    for (int step = 0; step < 3; ++step) {
        Bytes bytes;
        writer out(bytes);
        save_state(model, out, s);
        reader in(bytes);
        check(load_state(model, in), s);
        CHECK(in.left() == 0);
        const auto parent = s;
        model.edges(
            parent, 0, [](auto) { return true; },
            [&](auto move, int, auto make) { s = Model::child(parent, move, make); });
    }
}

}  // namespace

TEST_CASE("what is saved is loaded, whatever was there before") {
    for (const Everything& saved : {everything(), Everything{}}) {
        const Bytes bytes = bytes_of(saved);
        for (Everything loaded : {everything(), Everything{}}) {
            reader in(bytes);
            in(loaded);
            CHECK((loaded == saved));
            CHECK(in.left() == 0);
        }
    }
    const Bytes owned = bytes_of(std::make_unique<int>(4));
    CHECK(*reader(owned).read<std::unique_ptr<int>>() == 4);
}

TEST_CASE("damaged bytes give an error or some value, and nothing worse") {
    const Bytes good = bytes_of(everything());
    for (std::size_t size = 0; size < good.size(); ++size) {
        CHECK_THROWS_AS((void)reader(std::span(good).first(size)).read<Everything>(), ramify::error);
    }
    std::vector<std::size_t> refused;
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes bad = good;
        bad[at] = std::byte{0xFF};
        try {
            (void)reader(bad).read<Everything>();
        } catch (const ramify::error&) {
            refused.push_back(at);
        }
    }
    refused.resize(9);
    CHECK((refused == std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6, 7, 8}));  // a count, then a bool
}

TEST_CASE("a bit-field that cannot be filled is an error") {
    struct Packed {
        std::string name;
        int few : 3;
    };
    const Bytes bytes = bytes_of(Packed{"a", 1});
    CHECK_THROWS_WITH((void)reader(bytes).read<Packed>(), doctest::Contains("bit-fields"));
}

TEST_CASE("a digest sees values, and neither padding nor the order of a hash table") {
    const auto over = [](int fill, double weight) {
        std::vector<Padded> one(1);
        std::memset(one.data(), fill, sizeof(Padded));
        one[0].flag = true;
        one[0].weight = weight;
        one[0].few = 2;
        return digest_of(one);
    };
    CHECK(over(0, 1.5) == over(0xFF, 1.5));
    CHECK(over(0, 1.5) != over(0, 2.5));
    using Set = std::unordered_set<int>;
    CHECK(digest_of(Set{1, 2, 3}) == digest_of(Set{3, 2, 1}));
    CHECK(digest_of(Set{1, 2, 3}) != digest_of(Set{1, 2, 4}));
    CHECK(digest_of(everything()) != digest_of(Everything{}));
}

TEST_CASE("a state is saved with the past that its rules ask for") {
    const auto never = [](const std::string&, char, const std::string&) { return false; };
    check_states(ramify::problem(std::string("a"))
                     .moves<char>()
                     .successors([](const std::string& s, auto&& emit) { emit(s + 'b', 'b'); })
                     .prunings(ramify::drop_state("never", ramify::exact, never)),
                 [](const auto& loaded, const auto& saved) {
                     CHECK(loaded.now == saved.now);
                     CHECK((loaded.previous == saved.previous));
                     CHECK(static_cast<bool>(loaded.last) == static_cast<bool>(saved.last));
                     CHECK(*loaded.last == *saved.last);
                 });
}

TEST_CASE("lambdas save a state that points into its instance") {
    using Table = std::array<int, 4>;
    const Table table{};
    check_states(ramify::problem(Pointing{table.data()}, table)
                     .successors([](Pointing s, auto&& emit) { emit(Pointing{s.at + 1}); })
                     .save([](const Table& all, const Pointing& s, auto& out) { out(s.at - all.data()); })
                     .load([](const Table& all, Pointing& s, auto& in) {
                         std::ptrdiff_t index = 0;
                         in(index);
                         s.at = &all.at(static_cast<std::size_t>(index));
                     }),
                 [](Pointing loaded, Pointing saved) { CHECK(loaded.at == saved.at); });
}

TEST_CASE("a move-only state is saved too") {
    using Owner = std::unique_ptr<int>;
    check_states(ramify::problem(std::make_unique<int>(1))
                     .successors([](const Owner& s, auto&& emit) { emit(std::make_unique<int>(*s + 1)); })
                     .key([](const Owner& s) { return *s; }),
                 [](const Owner& loaded, const Owner& saved) { CHECK(*loaded == *saved); });
}
