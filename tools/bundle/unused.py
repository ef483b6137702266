"""Leaves out the library's declarations that nothing names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from declarations import Declaration, Kind, declarations_in
from source import BRANCHING, OPENING, Line, code_of, with_code, words_of


def used_places(tokens: Sequence[str], mentioned: set[str], system_words: set[str]) -> set[int]:
    """Scopes are ignored: a word keeps every declaration of its name, in each class that is kept."""
    kept: set[int] = set()
    named = set(mentioned)
    waiting: defaultdict[str, list[Declaration]] = defaultdict(list)
    ready = list(declarations_in(tokens))
    while ready:
        owner = ready.pop()
        own = set(owner.places).difference(*(member.places for member in owner.members))
        kept |= own
        for word in {tokens[at] for at in own} - named:
            named.add(word)
            ready += waiting.pop(word, [])
        for member in owner.members:
            # The standard library uses some members by name, such as begin() and value_type.
            is_reachable = member.kind is Kind.FUNCTION or not owner.name.startswith(("ramify", "detail"))
            is_called = is_reachable and member.name in system_words
            if member.kind in (Kind.NAMESPACE, Kind.OTHER) or member.name in named or is_called:
                ready.append(member)
            else:
                waiting[member.name].append(member)
    return kept


def without_empty_conditionals(lines: Sequence[Line]) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if line.directive == "endif":
            while kept[-1].directive in BRANCHING:
                kept.pop()
            if kept[-1].directive in OPENING:
                kept.pop()
                continue
        if line.tokens:
            kept.append(line)
    return kept


def without_unused(lines: Sequence[Line], mentioned: set[str], system_words: set[str]) -> list[Line]:
    in_directives = words_of(line for line in lines if line.directive is not None)
    tokens = code_of(lines)
    kept = used_places(tokens, mentioned | in_directives, system_words)
    for at in range(len(tokens)):
        if "".join(tokens[at : at + 5]) == "[[nodiscard]]":  # It only adds warnings.
            kept.difference_update(range(at, at + 5))
    used = with_code(lines, (token if at in kept else "" for at, token in enumerate(tokens)))
    return without_empty_conditionals(used)
