"""Each way of shortening the library, on a few lines in its style."""

from __future__ import annotations

import sys
import unittest

from harness import ROOT, Case

sys.path.insert(0, str(ROOT / "tools/bundle"))

import macros
import system
from abbreviate import Text, abbreviate
from layout import compact, join
from library import Library
from needless import without_needless_tokens
from pack import Packer
from rename import fresh_names, rename
from source import Line, code_of, split

INSTALLED = system.Names({"define"}, set(), set(), True)


def lines_of(code: str) -> list[Line]:
    return split(code, "test")


def plain(code: str) -> str:
    return join(code_of(lines_of(code)))


class Tokens(unittest.TestCase):
    def check(self, code: str, expected: str = "") -> None:
        self.assertEqual(join(code_of(without_needless_tokens(lines_of(code), {"TWO"}))), plain(expected or code))

    def test_braces_round_one_statement_go(self) -> None:
        self.check(
            "void f() { if constexpr (x) { g({1}); } else { return; } for (;;) { h(); } }",
            "void f() { if constexpr (x) g({1}); else return; for (;;) h(); }",
        )

    def test_braces_that_matter_stay(self) -> None:
        for body in ("if (y) g();", "g(); h();", "TWO(y);", "", "\n#if X\ng();\n#endif\n"):
            self.check(f"void f() {{ if (x) {{ {body} }} else h(); }}")

    def test_a_namespace_is_not_reopened(self) -> None:
        self.check("namespace n { int x; } namespace n { int y; }", "namespace n { int x; int y; }")
        self.check("namespace n { int x; } namespace n::m { int y; }")
        self.check("namespace n { int x; }\n#if X\nnamespace n { int y; }\n#endif")


class Names(unittest.TestCase):
    def renamed(self, code: str, outside: str = "") -> str:
        """Whatever gets no letter keeps its name."""
        return join(code_of(rename(lines_of(code), set(outside.split()), iter(()), "abcAB")))

    def check(self, code: str, expected: str = "", outside: str = "") -> None:
        self.assertEqual(self.renamed(code, outside), plain(expected or code))

    def test_each_class_has_the_same_letters(self) -> None:
        self.check(
            "template <class Key> class one { Key key_; int get() { return key_; } }; class two { int key_; };",
            "template <class A> class one { A B; int get() { return B; } }; class two { int A; };",
            outside="get",
        )

    def test_a_parameter_gives_up_its_letter_only_for_another(self) -> None:
        self.check("template <int B, int A> int x = B - A;", "template <int A, int B> int x = A - B;")
        self.check(
            "template <int P, int Q, int R, int S, int U, int A> int x = A;",
            "template <int B, int a, int b, int c, int U, int A> int x = A;",
        )

    def test_members_that_others_may_mean_stay(self) -> None:
        self.check("struct base { int size_; }; struct derived : base { };")
        self.check("struct one { int size_; }; struct two { int size_ = one().size_; };")
        self.check("struct one { int size_; };", outside="size_")

    def test_parameters_whose_spelling_matters_stay(self) -> None:
        self.check("template <class T> auto f() { return __PRETTY_FUNCTION__; }")
        self.check("template <class T> auto f() -> T;")

    def test_a_macro_holds_its_words_only_where_it_is_used(self) -> None:
        macro = "#define SIZE sizeof(T) + count\n"
        self.check(macro + "template <class T> int f(int count) { return SIZE; }")
        self.check(macro + "template <class T> int f(int count) { }", "template <class A> int f(int a) { }")

    def test_bindings_and_parameters_of_lambdas_are_locals(self) -> None:
        self.check(
            "void f() { auto& [key, mapped] = g(); h([&](node& item) { return item + key; }); }",
            "void f() { auto& [a, b] = g(); h([&](node& c) { return c + a; }); }",
        )


class Macros(Case):
    LIBRARY = """
        #define MAKE(NAME) struct NAME##_maker { static constexpr const char* text = #NAME; };
        MAKE(first);
        MAKE(second);
        #undef MAKE
        struct one { static constexpr const char* text = first_maker::text; };
        struct two { static constexpr const char* text = second_maker::text; };
        struct six { static constexpr const char* text = "six"; };
        struct ten { static constexpr const char* text = "ten"; };
    """

    def test_a_temporary_macro_is_shortened_with_the_names_that_it_makes(self) -> None:
        main = "int main() { return *one::text != 'f' || *two::text != 's' || *six::text == *ten::text; }\n"
        text = Packer(macros.without_pasting(lines_of(self.LIBRARY)), lines_of(main), INSTALLED, "").alone()
        self.assertNotIn("MAKE", text)
        self.assertNotIn("_maker", text)
        self.assertNotIn("constexpr", next(line for line in text.splitlines() if "#NAME" in line))
        self.output_of(self.judge(text + main))

    def test_pasting_stays_if_an_argument_is_not_one_word(self) -> None:
        lines = lines_of(self.LIBRARY.replace("(second)", "(one::second)"))
        self.assertEqual(macros.without_pasting(lines), lines)

    def test_later_rounds_give_back_the_same_tokens(self) -> None:
        tokens = code_of(lines_of((ROOT / "include/ramify/value.hpp").read_text()))
        text = Text()
        for token in tokens:
            text.add(token)
        defined, code = abbreviate(text, fresh_names(set(tokens)), ["Z"], thorough=True)

        def expanded(token: str) -> list[str]:
            return [each for part in defined[token] for each in expanded(part)] if token in defined else [token]

        self.assertIn("Z", defined)
        self.assertEqual([each for token in code for each in expanded(token)], tokens)

    def test_names_in_the_users_headers_get_letters_unless_they_are_macros(self) -> None:
        program = lines_of("#define twice 2\nint total = twice + twice;\nint main() { }\n")
        short = compact(program, set())
        packer = Packer([], program, INSTALLED, "").renaming(program, short, {2})
        self.assertIn("int a=", packer.with_program(short, {2}, 0))


class Prelude(Case):
    def test_includes_under_the_same_condition_share_it(self) -> None:
        self.write("ramify/one.hpp", "#ifdef X\n#include <a>\n#include <b>\n#endif\n#include <c>\n")
        prelude = Library(self.folder, ["ramify/one.hpp"], set()).prelude()
        self.assertEqual(prelude, "#ifdef X\n#include<a>\n#include<b>\n#endif\n#include<c>\n")


if __name__ == "__main__":
    unittest.main()
