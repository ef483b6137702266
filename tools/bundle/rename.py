"""Gives short names to the identifiers that only the library uses.

A name that is in neither the user's program nor the system's headers cannot refer to anything outside the library,
so changing it everywhere changes nothing.
"""

from __future__ import annotations

import dataclasses
import itertools
import string
from collections import Counter
from collections.abc import Iterator, Sequence

import macros
from class_names import with_short_class_names
from local_names import with_short_locals
from source import KEYWORDS, Line, code_of, is_word, with_code, with_depth, words_of


def fresh_names(taken: set[str]) -> Iterator[str]:
    """Shortest first. Each has a small letter, since another platform's macros are in capitals."""
    for length in itertools.count(1):
        for rest in itertools.product(string.ascii_letters + string.digits, repeat=length):
            for first in string.ascii_letters:
                name = first + "".join(rest)
                if name != name.upper() and name not in taken and name not in KEYWORDS:
                    yield name


def in_attributes(tokens: Sequence[str]) -> Iterator[str]:
    inside = False
    for token, after in zip(tokens, tokens[1:]):
        inside = (token, after) == ("[", "[") or (inside and token != "]")
        if inside:
            yield token
    yield from (tokens[at] for call in macros.calls(tokens, {"__attribute__"}) for at in call)


def fixed_names(lines: Sequence[Line]) -> set[str]:
    """The library's names whose spelling matters, or may matter on another platform."""
    tokens = [token for line in lines for token in line.tokens]
    words = words_of(lines)
    return {
        *KEYWORDS,
        *(word for word in words if word.startswith("_") or word.isupper()),
        *words_of(line for line, depth in with_depth(lines) if depth > 0 or line.directive not in (None, "define")),
        *in_attributes(tokens),
        *macros.spelled_arguments(lines, tokens),
        *words_of(line for line in macros.definitions(lines) if "##" in line.tokens),
        *macros.pasted(lines, words),
    }


def rename(lines: Sequence[Line], outside: set[str], names: Iterator[str], letters: Sequence[str]) -> list[Line]:
    """Locals get the small `letters`, names within a class the capitals, and the rest one of the `names`.

    Of those that can be reached from elsewhere, none changes that is known `outside`.
    """
    in_directives = words_of(line for line in lines if line.directive is not None)
    brought_in = macros.brought_in(lines)
    small, capitals = list(filter(str.islower, letters)), list(filter(str.isupper, letters))
    tokens = with_short_locals(code_of(lines), brought_in, small)
    lines = with_code(lines, with_short_class_names(tokens, brought_in, outside | in_directives, capitals + small))
    fixed = (fixed_names(lines) - macros.temporary(lines)) | outside
    counts = Counter(token for line in lines for token in line.tokens)
    private = [word for word, _ in counts.most_common() if is_word(word) and len(word) > 2 and word not in fixed]
    return with_names(lines, dict(zip(private, names)))


def with_names(lines: Sequence[Line], short: dict[str, str]) -> list[Line]:
    return [dataclasses.replace(line, tokens=tuple(short.get(each, each) for each in line.tokens)) for line in lines]
