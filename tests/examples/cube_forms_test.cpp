// The cube's three forms, and reading it, against the published tables and one another.
#include <doctest/doctest.h>

#include <random>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "common/error.hpp"
#include "cube/input.hpp"
#include "cube/net.hpp"
#include "cube/ranked.hpp"
#include "support/examples.hpp"

namespace {

using namespace cube;
using doctest::Contains;

static_assert(sizeof(Packed) == 8 && std::has_unique_object_representations_v<Packed>);
static_assert(sizeof(Ranked) == 4);

Permutation scrambled(const std::string& moves) { return read_scramble(moves).stickers; }

bool is_solved(const Permutation& stickers) { return anchored(stickers) == identity; }

const auto& scrambles() {
    static const auto rows = support::read_table(support::source_path("examples/cube/data/scrambles_200.tsv"));
    return rows;
}

}  // namespace

TEST_CASE("F, L and U are the tables of MIT 6.006") {
    CHECK(face_turn('f') ==
          Permutation{6, 7, 8, 0, 1, 2, 9, 10, 11, 3, 4, 5, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23});
    CHECK(face_turn('l') ==
          Permutation{13, 14, 12, 3, 4, 5, 2, 0, 1, 9, 10, 11, 20, 18, 19, 15, 16, 17, 7, 8, 6, 21, 22, 23});
    CHECK(face_turn('u') ==
          Permutation{5, 3, 4, 16, 17, 15, 6, 7, 8, 9, 10, 11, 1, 2, 0, 14, 12, 13, 18, 19, 20, 21, 22, 23});
}

TEST_CASE("apply, compose and inverse agree, and the names of the turns say what they do") {
    const Permutation start = scrambled("R U F' D2 B");
    for_each_turn(Metric::half_turn, [&](Turn turn) {
        const Permutation move = permutation(turn);
        CHECK(move == scrambled(std::string(name(turn))));
        CHECK(permutation(inverse(turn)) == inverse(move));
        CHECK(compose(move, inverse(move)) == identity);
        CHECK(cube::apply(compose(move, face_turn('r')), start) ==
              cube::apply(face_turn('r'), cube::apply(move, start)));
    });
}

TEST_CASE("a cube is solved in all 24 ways of holding it") {
    std::set<Permutation> holds;
    for (const std::string top : {"", "x", "x2", "x'", "z", "z'"}) {
        for (const std::string front : {"", "y", "y2", "y'"}) {
            holds.insert(scrambled(top + front));
            CHECK(is_solved(scrambled(top + front)));
            CHECK_FALSE(is_solved(scrambled(top + "R" + front)));
        }
    }
    CHECK(holds.size() == 24);
    CHECK(scrambled("R L'") == scrambled("x"));
    CHECK(scrambled("U D'") == scrambled("y"));
    CHECK(scrambled("F B'") == scrambled("z"));
}

TEST_CASE("the packed and ranked forms move as the permutation does") {
    const Tables tables{Metric::half_turn};
    std::mt19937 random(1);
    Permutation stickers = identity;
    for (int step = 0; step < 2000; ++step) {
        std::vector<Packed> packed;
        std::vector<Ranked> ranked;
        Packed(stickers).successors(tables.metric, [&](Packed next) { packed.push_back(next); });
        Ranked{numbers(Packed(stickers))}.successors(tables, [&](Ranked next) { ranked.push_back(next); });

        const std::size_t choice = random() % turn_count;
        stickers = cube::apply(permutation(Turn(choice)), stickers);
        REQUIRE(packed.at(choice) == Packed(stickers));
        REQUIRE(ranked.at(choice) == Ranked{numbers(Packed(stickers))});
    }
}

TEST_CASE("scrambles give the facelets in the data, and those read back in any six letters") {
    REQUIRE(scrambles().size() == 200);
    std::mt19937 random(2);
    for (const auto& row : scrambles()) {
        CAPTURE(row.at("scramble"));
        Held cube = read_scramble(row.at("scramble"));
        CHECK(facelets(cube) == row.at("facelets"));
        CHECK(read_facelets(row.at("facelets")).stickers == cube.stickers);

        cube.letters = "WRGYOB";
        std::ranges::shuffle(cube.letters, random);
        const Held recoloured = read_facelets(facelets(cube));
        CHECK(anchored(recoloured.stickers) == anchored(cube.stickers));
        CHECK(facelets(recoloured) == facelets(cube));
    }
}

TEST_CASE("a scramble reads the same however it is typed") {
    for (const char* text :
         {"R'U'", "Ri Ui", "r' u'", " R',\tU' ", "(R' U')", "R` U`", "12. R' U'", "R3 U1'", "R' // one\nU' # two"}) {
        CHECK(scrambled(text) == scrambled("R' U'"));
    }
    for (const char* text : {"F2", "F'2", "F2'", "FF"}) CHECK(scrambled(text) == repeat(face_turn('f'), 2));
    for (const char* text : {"R U 2'", "R Q", "R''", "R4", "R0", "R22", "Rw", "(R U)2", "(R U)'", "'R", "2"}) {
        CHECK_THROWS_WITH_AS(scrambled(text), Contains("is not a move"), common::InputError);
    }
}

TEST_CASE("an impossible cube is refused with the reason") {
    CHECK_THROWS_WITH(read_facelets("UUUURRRR"), "expected 24 letters, but found 8");
    CHECK_THROWS_WITH(read_facelets("UUUURRRRFFFFDDDDLLLLBBB?"), Contains("only letters"));
    CHECK_THROWS_WITH(read_facelets("UUUUURRRFFFFDDDDLLLLBBBB"), Contains("R is on 3"));
    CHECK_THROWS_WITH(read_facelets("UUUFURRRFRFFDDDDLLLLBBBB"), Contains("one corner is twisted"));
    CHECK_THROWS_WITH(read_facelets("WWWGWRRRGRGGYYYYOOOOBBBB"), Contains("one corner is twisted"));
    CHECK_THROWS_WITH(read_facelets("UUUUFRRRFRFFDDDDLLLLBBBB"), Contains("the corner at FUR is mirrored"));
    CHECK_THROWS_WITH(read_facelets("WWWWRRRBGGGGYYYYOOOOBBRB"), Contains("the corner at BDR is mirrored"));
    CHECK_THROWS_WITH(read_facelets("UUUULLLLFFFFDDDDRRRRBBBB"), Contains("is mirrored"));
    CHECK_THROWS_WITH(read_facelets("FUUURRRRUFFFDDDDLLLLBBBB"), Contains("has the colours ULU, which no corner has"));
    CHECK_THROWS_WITH(read_facelets("UUUURFRRFFLFDDDDLLLBRBBB"), Contains("the same colours as"));
}

TEST_CASE("the net shows the user's letters, and colours only when asked") {
    CHECK(net(read_scramble("R"), false) ==
          "         U  F\n"
          "         U  F\n"
          "  L  L   F  D   R  R   U  B\n"
          "  L  L   F  D   R  R   U  B\n"
          "         D  B\n"
          "         D  B\n");
    CHECK(net(read_scramble(""), true).find("48;5;196m F ") != std::string::npos);
    CHECK(net(read_facelets("wwww rrrr gggg yyyy oooo bbbb"), true).find("48;5;196m R ") != std::string::npos);
}
