#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "common/entries.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "support/process.hpp"

namespace {

using namespace std::string_literals;
using Strings = std::vector<std::string>;

Strings lines_of(const std::string& bytes) {
    Strings lines;
    for (const auto& line : common::decode_text("f", bytes).lines) {
        lines.push_back(std::to_string(line.number) + ":" + line.text);
    }
    return lines;
}

Strings entries_of(const std::string& bytes) {
    Strings found;
    for (const auto& entry : common::entries(common::decode_text("f", bytes), "scramble")) {
        found.push_back(entry.name + "=" + entry.line.text);
    }
    return found;
}

}  // namespace

TEST_CASE("a file reads the same however it was saved") {
    const Strings clean{"1:a b", "3:c'"};
    CHECK(lines_of("a b\n\nc'\n") == clean);
    CHECK(lines_of("a b\r\n\r\nc'") == clean);
    CHECK(lines_of("a b\r\rc'\r\x1a") == clean);
    CHECK(lines_of("\ufeffa\u00a0b \t\n  \nc\u2019\n\n") == clean);
    CHECK(lines_of("a b\n```\nc'\n```\n") == clean);
}

TEST_CASE("what is not a text file is refused with the cause") {
    CHECK_THROWS_WITH(lines_of(""), "f: is empty");
    CHECK_THROWS_WITH(lines_of("\ufeff \r\n"), "f: is empty");
    CHECK_THROWS_WITH(lines_of("\033[1mR"), "f:1: has a control character: save it as plain text");
    for (const std::string& bytes : {"\xff\xfe!"s, "caf\xe9"s, "\xc0\xaf"s}) {
        CHECK_THROWS_WITH(lines_of("a\n" + bytes), "f:2: is binary, or text in another encoding: save it as UTF-8");
    }
    CHECK_THROWS_WITH(common::read_text("."), ".: is a folder, not a file");
    CHECK_THROWS_WITH(common::read_text("absent"), "absent: cannot be opened: No such file or directory");
    CHECK_THROWS_WITH(common::read_text(support::source_path("LICENSE"), 0), doctest::Contains("limit of 0 MiB"));
}

TEST_CASE("a table has its problems in one column") {
    CHECK(entries_of("# scramble\nR U\n\nF\n").empty());
    CHECK(entries_of("# id,scramble\n#7,R\n# a 5\" cube\n// end\n") == Strings{"#7=R"});
    CHECK(entries_of("scramble\tqtm\n\t0\nR U\t2\n") == Strings{"1=", "2=R U"});
    CHECK(entries_of("Monday\nID\tScramble\n7\tR U\n\t\n9\tF\n") == Strings{"7=R U", "9=F"});
    CHECK(entries_of("name,scramble\n\"a, b\",\"R U\"\n,\n") == Strings{"a, b=R U"});
    CHECK(entries_of("scramble\nR\nscramble\nF\n") == Strings{"1=R", "2=F"});
    CHECK_THROWS_WITH(entries_of("scramble\tqtm\n"), "f: has no scramble in it");
}

TEST_CASE("a table is CSV") {
    CHECK(entries_of("note;scramble\n\"slow\n\n# start;\nscramble\";R\n;U\n") == Strings{"1=R", "2=U"});
    CHECK(entries_of("\"name\",\"scramble\"\n\"a \"\"b\"\"\",\"R,\nU\",,\n") == Strings{"a \"b\"=R,\nU"});
    CHECK(entries_of("note,scramble\n\"a \u201cskip\u201d, then\",R\n") == Strings{"1=R"});
    for (const std::string header : {"name,scramble\n", "scramble,\n"}) {
        using doctest::Contains;
        CHECK_THROWS_WITH(entries_of(header + "a,R,U,F\n"), Contains("f:2: the row has 4 cells, but the header has 2"));
        CHECK_THROWS_WITH(entries_of(header + "\"a,R\nb,U\n"), "f:2: a quote in this row is never closed");
        CHECK_THROWS_WITH(entries_of(header + "\"a\" b,R\n"), Contains("f:2: a quote in this row is misplaced"));
    }
    CHECK_THROWS_WITH(entries_of("scramble,scramble\nR,U\n"), "f:1: two columns are called \"scramble\"");
}

TEST_CASE("a header may have empty cells and line breaks") {
    CHECK(entries_of("id,scramble,\na,R U,note\nid,scramble\nb,F\n") == Strings{"a=R U", "b=F"});
    CHECK(entries_of("id\tscramble\t\na\tR U\tnote\n") == Strings{"a=R U"});
    CHECK(entries_of("id,scramble,\"best\ntime\"\na,R U,3\n") == Strings{"a=R U"});
    const std::string header = "\"best\ntime\",Scramble\n";
    CHECK(entries_of(header + "3,R U\n" + header + "4,F\n") == Strings{"1=R U", "2=F"});
}

TEST_CASE("a row is not taken for a comment") {
    for (const char* table : {"id,scramble\n#a7,R U\nb,F\n", "# id,scramble\n#,R U\n", "id,scramble,\n#a,\"R\nU\"\n"}) {
        CHECK_THROWS_WITH(entries_of(table), doctest::Contains("f:2: this could be a row or a comment"));
    }
    CHECK(entries_of("id,scramble\n\"#a7\",R U\n# slow, then\n#note\n//b,F\n") == Strings{"#a7=R U"});
    CHECK(entries_of("scramble\n#note\nR\n") == Strings{"1=R"});
}

TEST_CASE("a number is the whole word, in decimal, finite and in range") {
    CHECK(common::to_number<int>("+010") == 10);
    CHECK(common::to_number<double>("-2.5e1") == -25);
    for (const char* word : {"", "+", "+-1", "2.5", "1x", "0x10", " 1", "99999999999"}) {
        CHECK_FALSE(common::to_number<int>(word));
    }
    for (const char* word : {"nan", "inf", "1e999", "1,5"}) CHECK_FALSE(common::to_number<double>(word));
    CHECK_FALSE(common::to_number<unsigned>("-1"));
    const common::Line line{"f", 4, ""};
    CHECK_THROWS_WITH(line.to_number("0", "a price", 1, 9),
                      "f:4: a price must be a whole number from 1 to 9, not \"0\"");
}

TEST_CASE("the user's text stays text in a message and in JSON") {
    using common::Json;
    CHECK(common::quote("a\033[2J") == "\"a [2J\"");
    CHECK(common::quote(std::string(59, 'a') + "\u00e9") == '"' + std::string(59, 'a') + "...\"");
    const auto object =
        Json::object({{"a\"", "b\n"}, {"none", std::optional<int>()}, {"all", Json::array(std::vector{1.5, 2.0})}});
    CHECK(object.text() == R"({"a\"": "b\n", "none": null, "all": [1.5, 2]})");
}
