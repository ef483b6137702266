"""Splits the library's code into declarations. This is for the library's own style, not for any C++."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from source import KEYWORDS, is_word

CLOSING = {"(": ")", "[": "]", "{": "}"}
ANGLES = {"<": 1, ">": -1, ">>": -2}


class Kind(enum.Enum):
    NAMESPACE = enum.auto()
    FUNCTION = enum.auto()
    CONSTANT = enum.auto()  # a type, a concept or a constexpr variable
    OTHER = enum.auto()  # such as a data member, an operator or an assertion


class Declaration(NamedTuple):
    name: str
    kind: Kind
    places: range
    members: list[Declaration]


def after_brackets(tokens: Sequence[str], at: int) -> int:
    """The place after this token, or after its partner if it opens a bracket."""
    opening, depth = tokens[at], int(tokens[at] in CLOSING)
    while depth > 0:
        at += 1
        depth += (tokens[at] == opening) - (tokens[at] == CLOSING[opening])
    return at + 1


def outline(tokens: Sequence[str], at: int) -> list[int]:
    """The places of one declaration's tokens, but for those within brackets of any shape."""
    places: list[int] = []
    angles, in_value = 0, False
    while True:
        token, end = tokens[at], after_brackets(tokens, at)
        before = ["", "", "", *(tokens[place] for place in places[-3:])]
        if token in ANGLES and not in_value and before[-1] != "operator":
            angles += ANGLES[token]
        elif angles == 0 or token == ";":
            places.append(at)
            in_value = in_value or (token == "=" and before[-1] != "operator")
            lead = before[:-1] if before[-1] == "(" else before
            is_requirement = lead[-1] == "requires" and lead[-2] in ("requires", "&&", "||")
            is_body = token == "{" and not in_value and not is_requirement
            if token == ";" or (is_body and tokens[end : end + 1] not in ([";"], [","], ["{"])):
                return places
        at = end


def name_in(tokens: Sequence[str], places: Sequence[int]) -> tuple[str, Kind]:
    seen = [tokens[at] for at in places]
    if "operator" in seen or "static_assert" in seen:
        return "", Kind.OTHER
    for i, (token, after) in enumerate(zip(seen, seen[1:])):
        if not is_word(token) or token in KEYWORDS or token.isupper() or token.startswith("_"):
            continue
        if after == "(":
            is_pointer = tokens[places[i + 1] + 1] in ("*", "&")
            return token, Kind.OTHER if is_pointer else Kind.FUNCTION
        if after in ("=", "{", ";", ":", ",", "final"):
            before = seen[i - 1] if i > 0 else ""
            is_type = before in ("using", "concept") or "class" in seen[:i] or "struct" in seen[:i]
            is_constant = is_type or ("constexpr" in seen[:i] and "," not in seen)
            return token, Kind.CONSTANT if is_constant and before != "::" and seen[-1] == ";" else Kind.OTHER
    return "", Kind.OTHER


def declarations_in(tokens: Sequence[str], at: int = 0) -> Iterator[Declaration]:
    """From this place to the end of its scope."""
    while at < len(tokens) and tokens[at] != "}":
        if tokens[at] in ("public", "protected", "private"):
            at += 2
            continue
        places = outline(tokens, at)
        seen = [tokens[place] for place in places]
        name, kind = ("".join(seen[1:-1]), Kind.NAMESPACE) if "namespace" in seen else name_in(tokens, places)
        braces = [place for place in places if tokens[place] == "{"]
        is_class = kind is Kind.CONSTANT and "enum" not in seen and ("class" in seen or "struct" in seen)
        has_members = (kind is Kind.NAMESPACE and "{" in seen) or (is_class and seen[-2] == "{")
        members = list(declarations_in(tokens, braces[-1] + 1)) if has_members else []
        end = after_brackets(tokens, places[-1])
        yield Declaration(name, kind, range(at, end), members)
        at = end


def public_in(tokens: Sequence[str]) -> list[Declaration]:
    """What is declared in any namespace but detail."""

    def within(declarations: Sequence[Declaration]) -> Iterator[Declaration]:
        for each in declarations:
            if each.kind is not Kind.NAMESPACE:
                yield each
            elif "detail" not in each.name:
                yield from within(each.members)

    return [each for each in within(list(declarations_in(tokens))) if each.name]
