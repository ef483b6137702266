"""What the bundler does to the user's own text, and to bad input."""

from __future__ import annotations

import subprocess
import unittest

from harness import BUNDLER, Case

MAIN = r"""#pragma once
#include "stdio.h"
#define LEVEL 3
#if 0
It's not code.
#include "absent.h"
#elif 0
#include "once.h"
#endif
/* #include "nowhere.h" */ #  include /* why */ "once.h"  // and why
#include "sub/../once.h"
#include "sub/guarded.h"
#include <far.h>
%:include "awkward.h"
#if __has_include("sub/guarded.h")
#include "sub/guarded.h"
#define FOUND 1
#endif
#define ITEM(x) +x
int twice = 0
#include "items.def"
#include "items.def"
;
// A comment that goes on \
#include "nowhere.h"
int main() {
    printf("%d %d %d %d %d %s\n", once, guarded, far, twice, FOUND, R"(
#include "nowhere.h"
)");
    awkward();
}"""

AWKWARD = r"""#ifndef AWKWARD_H
#define AWKWARD_H
#define QUOTE(...) #__VA_ARGS__
#define SHOW(x) printf("%s=%d\n", QUOTE(x), x)
#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define UNIQUE int JOIN(unique, __LINE__);
#define NOT_A_CALL (2) \
    + 1
UNIQUE
UNIQUE
template <class T> struct Box { T value; };
constexpr int operator""_k(unsigned long long n) { return static_cast<int>(n) * 1'000; }
inline void awkward() {
    int a = 1'000'000, b = 0xE + 1, café = 2, \u00fcber = 3, list<:2:> = <%4, 5%>, *p = list;
    int spl\
it = a - -b + + café + \u00fcber + a / *p;
    Box<Box<::size_t> > box{{7}};
    const char* raw = R"x(a  "b" )" // c \
  /* d */ é
)x" "  // e" R"y(  )" /* f */ \
  )y";
    SHOW(a  +  b);
    puts(QUOTE( spaces  , stay 'x' ));
    printf("%d %d %d %zu %s %c%c %g\n", split, 2_k, NOT_A_CALL, box.value.value, raw, '"', '\'', 1e+3 + .5);
    a/**/=/* two
    lines */LEVEL;
#pragma GCC unroll 2
    for (int i = 0; i < 2; ++i) a += list[i];
"""
AWKWARD += "".join(f"    a = static_cast<int>(static_cast<long long>(a) * {i} % 1009);\n" for i in range(2, 40))
AWKWARD += '    printf("%d\\n", a);\n}\n#endif\n'

FILES = {
    "main.cpp": MAIN,
    "awkward.h": AWKWARD,
    "once.h": '#pragma once\n#include "sub/guarded.h"\nint once = LEVEL;',
    "sub/guarded.h": '#if !defined(GUARD)\n#define GUARD\n#include "../once.h"\nint guarded = 5;\n#endif // \\',
    "items.def": "ITEM(1) ITEM(2)\n",
    "elsewhere/far.h": "int far = 6;\n",
}


class Text(Case):
    def write_all(self, encoding: str = "utf-8", newline: str = "\n") -> None:
        for name, text in FILES.items():
            self.write(name, text.replace("\n", newline).encode(encoding))

    def test_it_means_the_same_however_short(self) -> None:
        self.write_all()
        self.output_of("g++", "-std=c++20", "-Ielsewhere", "main.cpp", "-o", "ordinary")
        expected = self.output_of(self.folder / "ordinary")
        self.assertIn("a + b=1000015", expected)
        text = self.bundle("main.cpp", "-I", "elsewhere")
        self.assertIn(AWKWARD, text)
        sizes = set()
        while len(text) not in sizes:
            sizes.add(len(text))
            self.assertEqual(self.output_of(self.judge(text)), expected)
            text = self.attempt(*BUNDLER, "main.cpp", "-Ielsewhere", "--limit", str(len(text))).stdout
        self.assertGreaterEqual(len(sizes), 3)

    def test_names_in_headers_shrink_unless_they_can_be_seen(self) -> None:
        header = "#pragma once\n#include <cstdio>\nint only_in_header() { %s; return 7; }\n"
        header += "".join(f"int enough_to_be_worth_packing_{i};\n" for i in range(20))
        self.write("main.cpp", '#include "a.h"\nint main() { printf("%d", in_both()); }\n')
        for statement, printed, shrinks in (("", "7", True), ("puts(__func__)", "only_in_header\n7", False)):
            self.write("a.h", header % statement + "int in_both() { return only_in_header(); }\n")
            text = self.attempt(*BUNDLER, "main.cpp", "--limit", "1").stdout
            self.assertEqual("only_in_header" not in text, shrinks)
            self.assertIn("in_both", text)
            self.assertEqual(self.output_of(self.judge(text)), printed)

        self.write("a.h", header % "")
        self.write("no_main.cpp", '#include "a.h"\n')  # A grader may call anything in it.
        self.assertIn("only_in_header", self.attempt(*BUNDLER, "no_main.cpp", "--limit", "1").stdout)

    def test_it_may_be_saved_in_any_usual_way(self) -> None:
        self.write_all()
        expected = self.bundle("main.cpp", "-Ielsewhere")
        for encoding, newline in (("utf-8-sig", "\r\n"), ("utf-8", "\r")):
            self.write_all(encoding, newline)
            self.assertEqual(self.bundle("main.cpp", "-Ielsewhere"), expected, encoding)


class Refusals(Case):
    def check_refused(self, message: str, *arguments: str) -> None:
        finished = self.attempt(*BUNDLER, *arguments)
        self.assertEqual((finished.returncode, finished.stdout), (2, ""))
        self.assertIn(message, finished.stderr)

    def test_bad_sources(self) -> None:
        self.write("loop.h", '#include "loop.h"\n')
        for code, message in (
            ("", "main.cpp: there is no code"),
            ("\x7fELF\0\0\1", "main.cpp: this is binary"),
            ('\n#include "lost.h"\n', 'main.cpp:2: cannot find "lost.h"'),
            ("#include <ramify/beam.hpp>\n", "main.cpp:1: cannot find <ramify/beam.hpp>"),
            ("int a; \\\n\n/* open\n", "main.cpp:3: this comment never ends"),
            ('auto a = R"x( )";\n', "main.cpp:1: this raw string never ends"),
            ("#if A\n#if B\n#endif\n", "main.cpp:1: #if without #endif"),
            ("int a;\n#else\n", "main.cpp:2: #else without #if"),
            ('#include "loop.h"\n', 'loop.h:1: "loop.h" includes itself'),
        ):
            self.write("main.cpp", code)
            self.check_refused(message, "main.cpp")

    def test_other_encodings(self) -> None:
        self.write("main.cpp", '#include "name.h"\n')
        for encoding, name in (("utf-16", "café"), ("utf-16-be", "cafe"), ("cp1252", "café")):
            self.write("name.h", f'const char* name = "{name}";\n'.encode(encoding))
            self.check_refused("name.h: this is binary, or text in another encoding: save it as UTF-8", "main.cpp")

    def test_bad_arguments(self) -> None:
        self.write("main.cpp", "int a;\n")
        self.check_refused("lost.cpp: No such file", "lost.cpp")
        self.check_refused("judge: Is a directory", "judge")
        self.check_refused("lost/out.cpp: No such file", "main.cpp", "-o", "lost/out.cpp")
        self.check_refused("no such folder", "main.cpp", "-I", "lost")
        self.check_refused("must be positive", "main.cpp", "--limit", "0")

    def test_an_input_is_never_overwritten(self) -> None:
        main, header = self.write("main.cpp", '#include "a.h"\n'), self.write("a.h", "int a;\n")
        (self.folder / "link.cpp").symlink_to(main)
        for name in ("main.cpp", "./judge/../a.h", "link.cpp"):
            self.check_refused("will not be overwritten", "main.cpp", "-o", name)
        with main.open("ab") as appended:
            self.assertEqual(subprocess.call([*BUNDLER, str(main)], stdout=appended, stderr=subprocess.DEVNULL), 2)
        self.assertEqual((main.read_text(), header.read_text()), ('#include "a.h"\n', "int a;\n"))

    def test_too_long_is_written_and_reported(self) -> None:
        finished = self.attempt(*BUNDLER, self.write("main.cpp", "int  number;\n"), "--limit", "5")
        self.assertEqual((finished.returncode, finished.stdout), (1, "int number;\n"))
        self.assertIn("over the limit of 5", finished.stderr)


if __name__ == "__main__":
    unittest.main()
