"""Leaves out tokens of the library that change nothing in its meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

from declarations import Kind, after_brackets, declarations_in
from source import Line, code_of, with_code

CONTROL = ("if", "else", "for", "while", "do", "switch", "try")


def needless_braces(tokens: Sequence[str], macros: set[str]) -> Iterator[range]:
    """The blocks of an if, an else or a loop that hold one plain statement, and so leave no else in doubt."""
    for at, token in enumerate(tokens):
        if token not in ("if", "else", "for", "while"):
            continue
        first = at + 1 if token == "else" else after_brackets(tokens, at + 1 + (tokens[at + 1] == "constexpr"))
        if tokens[first] != "{":
            continue
        end, inner = after_brackets(tokens, first), first + 1
        if tokens[inner] in (*CONTROL, "{", "[", "using", "static_assert") or tokens[inner] in macros:
            continue
        while inner < end - 1 and tokens[inner] != ";":
            inner = after_brackets(tokens, inner)
        if inner == end - 2:
            yield range(first, end)


def reopenings(tokens: Sequence[str]) -> Iterator[range]:
    """Where a namespace ends only to begin again."""
    declarations = list(declarations_in(tokens))
    for one, other in zip(declarations, declarations[1:]):
        if one.kind is other.kind is Kind.NAMESPACE and one.name == other.name and tokens[one.places[-1]] == "}":
            yield range(one.places[-1], tokens.index("{", other.places.start) + 1)


def without_needless_tokens(lines: Sequence[Line], macros: set[str]) -> list[Line]:
    """Whatever a directive interrupts stays, as does a block round one of the `macros`, which may be two statements."""
    tokens = code_of(lines)
    stretches: list[int] = []  # for each token, how many directives come before it
    for count, line in zip(accumulate(int(line.directive is not None) for line in lines), lines):
        stretches += [count] * len(line.tokens) if line.directive is None else []

    def is_unbroken(places: range) -> bool:
        return stretches[places[0]] == stretches[places[-1]]

    gone = {at for block in filter(is_unbroken, needless_braces(tokens, macros)) for at in (block[0], block[-1])}
    gone.update(*filter(is_unbroken, reopenings(tokens)))
    return with_code(lines, ("" if at in gone else token for at, token in enumerate(tokens)))
