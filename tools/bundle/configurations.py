"""The ways in which a program with #if may be compiled, each of which may use another part of the library."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from source import BRANCHING, OPENING, Line, is_word


class Branch(NamedTuple):
    """The lines from an #if, #elif or #else to the next directive of the same conditional."""

    at: int  # the index of its directive
    forced: dict[int, str]  # the directives to replace, by index, so that it is compiled


def switches(lines: Sequence[Line]) -> list[str]:
    """The macros that the conditions ask about, and that a judge or the author might define."""
    tests = (line for line in lines if line.directive in (*OPENING, *BRANCHING) and "__has_include" not in line.tokens)
    words = {word for line in tests for word in line.tokens[2:] if is_word(word)}
    defined = {line.tokens[2] for line in lines if line.directive == "define"}
    return sorted(word for word in words - defined - {"defined"} if not word.startswith("_"))


def is_decided(condition: Line) -> bool:
    """Whether no option of the compiler would turn this condition on."""
    return condition.tokens[2:] == ("0",) or "__has_include" in condition.tokens


def branches(lines: Sequence[Line]) -> Iterator[Branch]:
    """Those that hold code or define a macro, and that could be compiled somewhere."""
    conditionals: list[list[int]] = []  # for each one round this line, its directives so far
    given = set[int]()
    for at, line in enumerate(lines):
        if line.directive in OPENING:
            conditionals.append([at])
        elif line.directive in BRANCHING:
            conditionals[-1].append(at)
        elif line.directive == "endif":
            conditionals.pop()
        elif conditionals and line.tokens and line.directive in (None, "define") and conditionals[-1][-1] not in given:
            given.add(conditionals[-1][-1])
            if not any(is_decided(lines[each]) for directives in conditionals for each in directives[-1:]):
                forced = {
                    each: f"#{'if' if each == directives[0] else 'elif'} {int(each == directives[-1])}\n"
                    for directives in conditionals
                    for each in directives
                }
                yield Branch(conditionals[-1][-1], forced)
