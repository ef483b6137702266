"""Bundles that hold the library. $BOT is the photosynthesis bot of the ordinary build."""

from __future__ import annotations

import os
import re
import unittest

from harness import BUNDLER, ROOT, Case

WARNINGS = ("-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror")


def referee_input(trace: str) -> str:
    """What player 0 was sent in a recorded game."""
    sent, block = "", ""
    for line in trace.splitlines(keepends=True):
        if line.startswith("P"):
            sent += block if line.startswith("P0") and line.split()[1] != "-" else ""
            block = ""
        elif not line.startswith(("GAME", "TURN")):
            block += line
    return sent


class Bot(Case):
    def test_it_fits_and_plays_the_same_moves(self) -> None:
        source = ROOT / "examples/photosynthesis/bot.cpp"
        text = self.bundle(source)
        self.assertLess(len(text.encode()), 95_000)  # The limit is 100,000.
        self.assertNotIn("boost", text.replace('"boost::"', ""))  # This string is looked for in a type's name.
        self.assertIn((ROOT / "LICENSE").read_text(), text)
        self.assertIn(source.read_text().partition("int main")[2], text)

        entry = self.judge(text, "-O2")
        for trace in sorted((source.parent / "data").glob("game*.txt")):
            given = referee_input(trace.read_text())
            moves = self.output_of(entry, "--node-limit", "400", given=given)
            self.assertEqual(len(moves.splitlines()), given.count("WAIT"))
            self.assertIn("GROW", moves)
            self.assertEqual(moves, self.output_of(os.environ["BOT"], "--node-limit", "400", given=given))
        self.judge(text, "-fsyntax-only", *WARNINGS, "-Wno-unused-const-variable", compiler="clang++")


class Programs(Case):
    def test_the_readme_stays_as_written(self) -> None:
        code = (ROOT / "README.md").read_text().split("```cpp\n")[1].split("```")[0]
        text = self.bundle(self.write("jugs.cpp", code))
        self.assertIn(code.partition("ramify.hpp>\n")[2], text)
        expected = code.partition("// prints: ")[2].split("\n")[0]
        self.assertEqual(self.output_of(self.judge(text, *WARNINGS)).strip(), expected)

    def test_a_small_beam_fits_into_64_kb(self) -> None:
        text = self.bundle(ROOT / "tests/bundle/small_beam.cpp", "--limit", "64000")
        for compiler in ("g++", "clang++"):
            self.assertEqual(self.output_of(self.judge(text, *WARNINGS, compiler=compiler)), str(2**19))

    def test_each_branch_of_a_condition_gets_what_it_uses(self) -> None:
        code = """
            #pragma GCC diagnostic ignored "-Wunused-variable"
            #include <iostream>
            #include <ramify/search/bfs.hpp>
            struct Count {
                int n = 0;
                void successors(auto&& emit) const { emit({n + 1}); }
                bool goal() const { return n == 2; }
            };
            int main() {
                const auto found = ramify::bfs(Count{});
            #if MODE == 2 && defined(__OPTIMIZE__)
                std::cout << found;
            #elif defined(_WIN32)
                Sleep(1);
            #endif
            }
        """
        made = self.attempt(*BUNDLER, self.write("main.cpp", code))
        self.assertRegex(made.stderr, r"^\S*main.cpp:14: this branch does not compile here.*\n[\d,]+ bytes")
        self.assertIn("optimal, value 2", self.output_of(self.judge(made.stdout, "-DMODE=2", "-O1")))
        refused = self.attempt("g++", "-std=c++17", "-fsyntax-only", "judge/entry.cpp")
        self.assertRegex(refused.stderr.splitlines()[0], r"needs C\+\+20")

    def test_it_says_why_nothing_is_left_out(self) -> None:
        made = self.attempt(*BUNDLER, self.write("main.cpp", "#include <ramify/error.hpp>\nint main() { typo; }\n"))
        self.assertIn("GCC does not compile the program", made.stderr)

    def test_many_drivers_on_the_standard_tables(self) -> None:
        text = self.bundle(ROOT / "tests/bundle/drivers.cpp", "--limit", "1000000")
        self.assertEqual(self.output_of(self.judge(text, "-DN=4", compiler="clang++")), "optimal 6 1 10\n")


class Headers(Case):
    def read_by(self, header: str) -> str:
        """The files that an ordinary build without Boost reads."""
        flags = ("-std=c++20", "-DRAMIFY_NO_BOOST", f"-I{ROOT}/include", "-Ijudge", "-M", "-xc++", "-")
        return self.output_of("g++", *flags, given=f"#include <{header}>\n")

    def test_checkpoints_go_in_only_if_named(self) -> None:
        code = "#include <ramify/search/bfs.hpp>\nramify::options chosen{%s};\n"
        for fields, expected in (("", False), ('.checkpoint = "run.ckpt"', True)):
            listed = self.bundle(self.write("main.cpp", code % fields), "--list")
            self.assertEqual("detail/checkpoint/" in listed, expected)

    def test_only_those_used_go_in(self) -> None:
        code = """
            #include <ramify/ramify.hpp>
            int bfs(int), draw();  // ramify::astar
            auto name = "ramify::explore";
            auto& driver = ramify::beam;
        """
        listed = self.bundle(self.write("main.cpp", code), "--list")
        needed = self.read_by("ramify/search/beam.hpp") + " ramify/ramify.hpp ramify/version.hpp"
        headers = re.compile(r"ramify/(?:(?:detail|search|inspect)/\S*)?\w+\.hpp")
        self.assertEqual(set(headers.findall(listed)), set(headers.findall(needed)))

    def test_checks_stay_for_a_program_that_can_meet_them(self) -> None:
        code = """
            #include <iostream>
            #include <ramify/search/dijkstra.hpp>
            struct Count {
                int n = 0;
                void successors(auto&& emit) const { emit({n + 1}); }
                bool goal() const { return n == 2; }
            };
            int main() try {
                std::cout << ramify::dijkstra.refusal<int>().empty();
                ramify::dijkstra(ramify::problem(Count{-1}).incumbent(ramify::dijkstra(Count{})));
            } catch (const ramify::error& error) {
                std::cout << error.what();
            }
        """
        text = self.bundle(self.write("main.cpp", code), "--limit", "1000000")
        self.assertRegex(self.output_of(self.judge(text)), "^0.*the incumbent is no solution")

    def test_a_using_directive_under_a_condition(self) -> None:
        code = """
            #ifdef LOCAL
            #include "ramify/error.hpp"
            #endif
            #if __has_include(<ramify/value.hpp>)
            #include <ramify/value.hpp>
            #endif
            using namespace ramify;
            int main() { return lex<int, int>{1, 2} < lex<int, int>{1, 3} ? 0 : 1; }
        """
        self.output_of(self.judge(self.bundle(self.write("main.cpp", code))))

    def test_what_comes_before_the_library_still_does(self) -> None:
        text = self.bundle(self.write("main.cpp", '#pragma GCC optimize("O3")\n#include <ramify/error.hpp>\n'))
        self.assertLess(text.index("optimize"), text.replace("#include<ramify needs C++20>", "").index("#include"))

    def test_the_plain_headers_do_without_boost(self) -> None:
        read = self.read_by("ramify/ramify.hpp")
        self.assertIn("unordered_map", read)
        self.assertNotIn("boost/", read)


if __name__ == "__main__":
    unittest.main()
