// The forms in which files of sliding-tile puzzles come.
#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "tiles/input.hpp"

namespace {

using Strings = std::vector<std::string>;

const std::string eight = "1 4 2 3 0 5 6 7 8";
const std::string eight_rows = "1 4 2\n3 0 5\n6 7 8\n";
const std::string fifteen = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15";
const std::string fifteen_rows = " 1  0  2  3\n 4  5  6  7\n 8  9 10 11\n12 13 14 15\n";

std::string text_of(const tiles::Tiles& board) {
    Strings words;
    for (const unsigned tile : board) words.push_back(std::to_string(tile));
    return common::join(words, " ");
}

/// Each puzzle as "NAME=TILES", followed by ">GOAL" if it has one.
Strings puzzles_in(const std::string& file) {
    Strings found;
    for (const tiles::Puzzle& puzzle : tiles::read_puzzles(common::decode_text("f", file))) {
        found.push_back(puzzle.name + '=' + text_of(puzzle.tiles) + (puzzle.goal ? '>' + text_of(*puzzle.goal) : ""));
    }
    return found;
}

void check_reads(const std::string& file, const Strings& expected) {
    CAPTURE(file);
    CHECK(common::join(puzzles_in(file), "; ") == common::join(expected, "; "));
}

void check_refused(const std::string& file, const char* cause) {
    CAPTURE(file);
    CHECK_THROWS_WITH_AS(puzzles_in(file), doctest::Contains(cause), common::InputError);
}

std::string as_column(std::string board) {
    std::ranges::replace(board, ' ', '\n');
    return board + '\n';
}

}  // namespace

TEST_CASE("a board may lie over several lines, below its size") {
    for (const std::string size : {"", "4\n", "4 4\n", "4x4\n", "4 x 4\n", "Tiles\n", "# solvable\n4 # the side\n"}) {
        for (const std::string& board :
             {fifteen, fifteen_rows, as_column(fifteen), std::string("1 0 2 3 4 5 6 7 8 9\n10 11 12 13 14 15")}) {
            check_reads(size + board, {"1=" + fifteen});
        }
    }
    check_reads("3 3\n+-+-+-+\n|1|4|2| // top\n|3|*|5|\n|6|7|8|\n+-+-+-+\n", {"1=" + eight});
    check_reads("3\n" + eight_rows + "4\n" + fifteen_rows, {"1=" + eight, "2=" + fifteen});
}

TEST_CASE("a number alone may also count the boards, or name each") {
    check_reads("2\n" + fifteen_rows + fifteen_rows, {"1=" + fifteen, "2=" + fifteen});
    check_reads("2\n3\n" + eight_rows + "3\n" + eight_rows, {"1=" + eight, "2=" + eight});
    check_reads("3\n" + eight_rows + "4.\n" + eight_rows, {"3=" + eight, "4=" + eight});
    check_reads("Puzzle 1:\n" + eight_rows + "Puzzle 2:\n" + eight_rows, {"1=" + eight, "2=" + eight});
    check_refused("3\n" + fifteen_rows, "f:1: \"3\" is neither the size of a board below it nor the count of boards");
    check_refused("4 4\n" + eight_rows, "f:1: \"4 4\" is neither");
    check_refused(eight_rows + "2\n", "f:4: \"2\" is neither");
}

TEST_CASE("a board may have a number before it and columns after it") {
    for (const std::string number : {"7   ", "7. ", "7: ", "7) ", "7,"}) {
        for (const std::string columns : {"", " 1", "\t41 57 276,361,933", " 1 0.02 L"}) {
            check_reads(number + fifteen + columns, {"7=" + fifteen});
        }
        check_reads(number + fifteen_rows, {"7=" + fifteen});
    }
    check_reads(eight + " 2", {"1=" + eight});
    check_reads("16 " + fifteen, {"16=" + fifteen});
    check_reads("id tiles optimal\neasy " + eight + " 2", {"easy=" + eight});
    check_reads("id,tiles\n7,\"" + eight_rows + "\"\n", {"7=" + eight});
}

TEST_CASE("the whole file decides whether its boards are numbered") {
    check_refused("15 " + fifteen, "f:1: \"15\" could be the board's number or its first tile");
    check_reads("15: " + fifteen, {"15=" + fifteen});
    check_reads("15 " + fifteen + "\n16 " + fifteen, {"15=" + fifteen, "16=" + fifteen});
    check_refused("7 " + fifteen + "\n8 " + fifteen + '\n' + fifteen, "f:3: a board has 9 or 16 numbers");
}

TEST_CASE("a size on the line of its board does not pass for the board's number") {
    const std::string four_last = "1 0 2 3 15 5 6 7 8 9 10 11 12 13 14 4";
    for (const std::string& file :
         {"4 4 " + four_last, "4 4 " + four_last + " 57", "4 4 " + fifteen, std::string("3 3 1 4 2 8 0 5 6 7 3")}) {
        check_refused(file, "f:1: the size of a board needs a line of its own");
    }
    const std::string four_first = "4 1 0 2 3 5 6 7 8 9 10 11 12 13 14 15";
    check_reads("4 " + four_first + " 57", {"4=" + four_first});
    check_reads("4: " + four_first + " 4", {"4=" + four_first});
}

TEST_CASE("a goal may follow a board, and both may be given as the positions of the tiles") {
    const std::string toy = "1 2 3 4 5 6 7 8 0";
    check_reads("Start:\n" + eight_rows + "Goal:\n" + toy, {"1=" + eight + '>' + toy});
    check_reads("3 3\nstarting positions for each tile:\n" + as_column("4 0 2 3 1 5 6 7 8") + "goal positions:\n" +
                    as_column("8 0 1 2 3 4 5 6 7"),
                {"1=" + eight + '>' + toy});
    check_refused("Goal:\n" + toy + "\nStart:\n" + eight, "f:2: a goal must follow the board");
}

TEST_CASE("other sizes are refused as such") {
    const std::string line = fifteen + " 16 17 18 19 20 21 22 23 24";
    const std::string rows = "1 0 2 3 4\n5 6 7 8 9\n10 11 12 13 14\n15 16 17 18 19\n20 21 22 23 24\n";
    for (const std::string& file : {rows, "5\n" + rows, "5 5\n" + as_column(line), line, "7 " + line + " 1"}) {
        check_refused(file, "5x5 is too large");
    }
    check_refused("3 4\n1 0 2 3\n4 5 6 7\n8 9 10 11\n", "f:1: two numbers give the rows and columns");
    check_refused(eight + " 9 10 11", "not 12");
    check_refused(eight + " 9 10 11 12 13 15", "not 15");
    check_refused("3\n1 4 2\n0 5\n6 7 8\n", "f:2: a board has 9 or 16 numbers");
}
