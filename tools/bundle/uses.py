"""Which of the library's names a program may mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import macros
from source import Line, words_of


class Uses(NamedTuple):
    qualified: set[str]  # written as ramify::NAME
    possible: set[str]  # could be the library's in some other way
    called: set[str]  # called with arguments and no qualifier


def uses_in(lines: Sequence[Line], known: set[str]) -> Uses:
    code = [line for line in lines if line.directive in (None, "define")]
    tokens = ["", *(token for line in code for token in line.tokens), "", ""]
    uses = Uses(set(), macros.pasted(lines, known), set())
    # A using-directive, an alias or a macro can put the namespace in front of any word.
    anywhere = "ramify" in words_of(macros.definitions(lines))
    for before, token, after, next_after in zip(tokens, tokens[1:], tokens[2:], tokens[3:]):
        if token == "ramify" and after == "::":
            uses.qualified.add(next_after)
        elif token == "ramify":
            anywhere = True
        elif before not in (".", "->", "::") and after in ("(", "<") and next_after != ")":
            uses.called.add(token)
    if anywhere or uses.qualified & {line.tokens[2] for line in macros.definitions(lines)}:
        uses.possible.update(words_of(code))
    uses.called.update(words_of(macros.definitions(lines)))
    uses.called.update(tokens[at] for call in macros.calls(tokens, macros.with_arguments(lines)) for at in call)
    return uses
