"""The error messages that explain a mistake in a model. A program that compiles has no use for them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import macros
from declarations import Declaration, declarations_in
from source import Line, code_of, with_code

STAND_IN = '"compile the sources, not the bundle, to see the mistake"'


def sentence_places(lines: Sequence[Line]) -> set[int]:
    """In the code: the strings given to static_assert, or to a macro that asserts."""
    tokens = code_of(lines)
    calls = macros.calls(tokens, macros.leading_to(lines, {"static_assert"}))
    places: set[int] = set()
    for call in calls:
        at = call[-2]
        while tokens[at].startswith('"'):
            places.add(at)
            at -= 1
    return places


def is_read_by(program: Sequence[Line], library: Sequence[Line]) -> bool:
    """Whether the program calls one of the function templates that return a sentence."""
    places = sentence_places(library)

    def holders(declarations: Iterable[Declaration]) -> Iterator[str]:
        for each in declarations:
            yield from holders(each.members)
            if not each.members and not places.isdisjoint(each.places):
                yield each.name

    names = set(holders(declarations_in(code_of(library))))
    tokens = [token for line in program for token in line.tokens]
    return any(
        before in (".", "::", "template") and token in names and after == "<"
        for before, token, after in zip(tokens, tokens[1:], tokens[2:])
    )


def without_sentences(lines: Sequence[Line]) -> list[Line]:
    places = sentence_places(lines)
    tokens = code_of(lines)
    for at in places:
        tokens[at] = "" if at - 1 in places else STAND_IN
    return with_code(lines, tokens)
