"""Leaves out the library's code that this program never instantiates, which GCC is asked about.

A probe, which is an unused variable, goes into each function and into each branch of an `if constexpr`. In a template,
GCC warns of it only where that code is instantiated. The conditions go with the branches that are never taken, and
unused.py then drops whatever only they named.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import system
from configurations import branches, switches
from declarations import Declaration, Kind, after_brackets, declarations_in, outline
from layout import directive_text
from program import Program
from source import Line, code_of, with_code, with_depth, words_of

MOST_COMPILATIONS = 12  # of the program with probes, each of which takes some seconds

# The statements that begin with each key are needed only by a program that has its word.
NEEDED_FOR = {"RAMIFY_REQUIRE": "refusal", "check_incumbent": "incumbent"}


class Branching(NamedTuple):
    """if constexpr (...) FIRST else SECOND, where SECOND is empty if there is no else."""

    whole: range
    first: range
    second: range


def probe_name(at: int, kind: str) -> str:
    """`at` is the place of the first token of a "body" or a "branch", or of an `if` whose missing "else" is added."""
    return f"probe_{kind}{at}"


def after_statement(tokens: Sequence[str], at: int) -> int:
    while tokens[at] == tokens[at + 1] == "[":  # an attribute
        at = after_brackets(tokens, at)
    if tokens[at] == "{":
        return after_brackets(tokens, at)
    if tokens[at] in ("if", "for", "while"):
        end = after_statement(tokens, after_brackets(tokens, tokens.index("(", at)))
        return after_statement(tokens, end + 1) if tokens[at] == "if" and tokens[end] == "else" else end
    while tokens[at] != ";":
        at = after_brackets(tokens, at)
    return at + 1


def branchings(tokens: Sequence[str]) -> Iterator[Branching]:
    """Not those with an initialiser, nor those that a macro may continue."""
    for at in range(len(tokens) - 1):
        if tokens[at] == "if" and tokens[at + 1] == "constexpr":
            first, end = after_brackets(tokens, at + 2), after_statement(tokens, at)
            middle = after_statement(tokens, first)
            if tokens[at + 3] not in ("constexpr", "const") and not tokens[end].startswith("RAMIFY_"):
                yield Branching(range(at, end), range(first, middle), range(min(middle + 1, end), end))


def functions(tokens: Sequence[str], declarations: Iterable[Declaration]) -> Iterator[tuple[Declaration, int]]:
    """Each with the place of its body. Constructors with initialisers and friends are left alone."""
    for each in declarations:
        yield from functions(tokens, each.members)
        places = outline(tokens, each.places.start)
        seen = [tokens[at] for at in places]
        is_plain = {":", "friend", "virtual", "override", "namespace"}.isdisjoint(seen)
        if is_plain and seen[-1] == "{" and (each.kind is Kind.FUNCTION or "operator" in seen):
            yield each, places[-1]


def without_optional_statements(library: Sequence[Line], words: set[str]) -> list[Line]:
    tokens = list(code_of(library))
    for at, token in enumerate(tokens):
        if token in NEEDED_FOR and NEEDED_FOR[token] not in words and tokens[at - 1] in (";", "{", "}"):
            end = after_statement(tokens, at)
            tokens[at : end - 1] = [""] * (end - 1 - at)
    return with_code(library, tokens)


class Trimmer:
    def __init__(self, library: Sequence[Line], program: Program, prelude: str) -> None:
        self._whole, self._program, self._prelude = library, program, prelude
        self._library = library = without_optional_statements(library, words_of(program.lines))
        self._tokens = code_of(library)
        # Code under a condition may be compiled at the judge and not here.
        depths = (depth for line, depth in with_depth(library) if line.directive is None for _ in line.tokens)
        self._conditional = {at for at, depth in enumerate(depths) if depth > 0}
        self._branchings = [each for each in branchings(self._tokens) if self._conditional.isdisjoint(each.whole)]
        found = functions(self._tokens, declarations_in(self._tokens))
        self._functions = [(each, body) for each, body in found if self._conditional.isdisjoint(each.places)]

    def trimmed(self) -> Sequence[Line]:
        """The library as it is, unless GCC compiles the program both before and after."""
        if self._reached(self._whole) is None:
            return self._untrimmed("GCC does not compile the program")
        live = self._live_probes()
        if live is None:
            return self._untrimmed("the program has too many branches of #if")
        shorter = with_code(self._library, self._without_dead_code(live))
        return shorter if self._reached(shorter) is not None else self._untrimmed("the program does not compile then")

    def _untrimmed(self, reason: str) -> Sequence[Line]:
        self._program.warnings.append(f"the library's unused functions are not left out, since {reason}")
        return self._whole

    def _live_probes(self) -> set[str] | None:
        """Compiles the program as it is, with each of its switches, and with each branch of #if that is then left."""
        lines, probed = self._program.lines, self._with_probes()
        plain: list[list[str]] = [[], *([f"-D{name}"] for name in switches(lines))]
        if len(plain) > MOST_COMPILATIONS:
            return None
        live = {name for options in plain for name in self._reached(probed, {}, *options) or ()}
        compilations = len(plain)
        for at, forced in branches(lines):
            place = lines[at].place  # A header that is included twice has each of its places twice.
            if place in live:
                continue
            if (compilations := compilations + 1) > MOST_COMPILATIONS:
                return None
            options = [f"-D{name}" for name in switches([lines[each] for each in forced])]
            reached = self._reached(probed, forced, *options)
            if reached is None:
                self._program.warnings.append(
                    f"{place}: this branch does not compile here, so what it alone uses of the library is left out"
                )
            live |= reached or {place}
        return live

    def _with_probes(self) -> list[Line]:
        before, after = [""] * len(self._tokens), [""] * len(self._tokens)
        for each in self._branchings:
            if not each.second:
                after[each.whole[-1]] = f"else{{int {probe_name(each.whole[0], 'else')}=0;}}" + after[each.whole[-1]]
            for branch in filter(None, (each.second, each.first)):
                before[branch[0]] += f"{{int {probe_name(branch[0], 'branch')}=0;"
                after[branch[-1]] = "}" + after[branch[-1]]
        for _, body in self._functions:
            after[body] = f"int {probe_name(body, 'body')}=0;" + after[body]
        return with_code(self._library, map("".join, zip(before, self._tokens, after)))

    def _reached(self, library: Sequence[Line], replaced: Mapping[int, str] = {}, *options: str) -> set[str] | None:
        """The probes that were instantiated and the places of the branches of #if that were read; None after an error."""
        lines = self._program.lines
        texts = [replaced.get(at, line.text) for at, line in enumerate(lines)]
        for at, _ in branches(lines):
            texts[at] += f"#warning branch_{at}\n"
        block = "".join(directive_text(line) if line.directive else " ".join(line.tokens) + "\n" for line in library)
        warn = '#pragma GCC diagnostic warning "-Wunused-variable"\n'  # even if the program has turned that off
        texts.insert(self._program.library_place, self._prelude + warn + block)
        said = system.check_with_gcc("".join(texts), "-ftemplate-backtrace-limit=1", *options)
        if said is None:
            return None
        places = (lines[int(at)].place for at in re.findall(r"#warning branch_(\d+)", said))
        return {*re.findall(r"unused variable .(probe_\w+)", said), *places}

    def _without_dead_code(self, live: set[str]) -> list[str]:
        tokens = list(self._tokens)

        def erase(places: range, instead: str = "") -> None:
            tokens[places.start : places.stop] = [instead] + [""] * (len(places) - 1)

        def erase_statement(places: range) -> None:
            if tokens[places.start]:
                erase(places, ";" if self._tokens[places.start - 1] in (")", "else") else "")

        for at, token in enumerate(self._tokens):
            if token == "static_assert" and at not in self._conditional:
                erase_statement(range(at, after_statement(self._tokens, at)))
        for whole, first, second in self._branchings:
            takes_first = probe_name(first[0], "branch") in live
            takes_second = (probe_name(second[0], "branch") if second else probe_name(whole[0], "else")) in live
            if takes_first and not takes_second:
                erase(range(whole.start, first.start))
                if second:
                    erase(range(first.stop, whole.stop))
            elif takes_second and not takes_first and second:
                erase(range(whole.start, second.start))
            elif takes_second and not takes_first:
                erase_statement(whole)
        dead = [(each, body) for each, body in self._functions if probe_name(body, "body") not in live]
        for each, body in dead:
            erase(range(body, each.places.stop), ";")
        asked = self._names_asked_about(tokens)
        for each, _ in dead:
            if each.name not in asked:
                erase(each.places)
        return tokens

    def _names_asked_about(self, tokens: Sequence[str]) -> set[str]:
        """A function keeps its declaration if it is only asked about, or is named where there is no probe."""
        probed = {at for each, _ in self._functions for at in each.places}
        asked = {"", "begin", "end"}
        for at, token in enumerate(tokens):
            if token in ("(", "<") and at not in probed:
                asked.add(tokens[at - 1])
            if token in ("requires", "decltype"):
                end = after_brackets(self._tokens, at + 1)
                asked.update(tokens[at : after_brackets(self._tokens, end) if self._tokens[end] == "{" else end])
        return asked
