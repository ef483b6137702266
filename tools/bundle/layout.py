"""Writes tokens with no more space than keeps them apart."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import macros
from source import Line, is_word, words_of

WIDTH = 500
PAIRS = frozenset("++ -- << >> && || ## :: -> .* .. // /* => >* <: :> <% %> %:".split()) | {
    sign + "=" for sign in "+-*/%^&|<>=!"
}
PREFIXES = frozenset("u8 u U L R u8R uR UR LR".split())


@functools.lru_cache(maxsize=None)
def would_merge(left: str, right: str) -> bool:
    if not left or not right:
        return False
    is_number = left.lstrip(".")[:1].isdigit()
    is_literal = '"' in left or "'" in left
    if right[0].isdigit() or is_word(right[0]) or right[0] == "\\":
        return is_word(left) or is_number or is_literal or (left == "." and right[0].isdigit())
    if is_number:
        return right[0] in ".'" or (left[-1] in "eEpP" and right[0] in "+-")
    return left[-1] + right[0] in PAIRS or (left in PREFIXES and right[0] in "\"'")


def join(tokens: Sequence[str]) -> str:
    return "".join(" " * would_merge(left, right) + right for left, right in zip(["", *tokens], tokens))


def page(tokens: Iterable[str]) -> str:
    """A token that ends in a newline is a whole line. Others break lines only where a space is needed anyway.

    One that ends in a space begins a directive, which goes on until a lone newline.
    """
    parts: list[str] = []
    last, column, in_directive = "", 0, False
    for token in tokens:
        is_line = token.endswith("\n")
        begins_line = (is_line or token.endswith(" ")) and not in_directive
        if last and begins_line or would_merge(last, token):
            breaks = begins_line or (column > WIDTH and not in_directive)
            parts.append("\n" if breaks else " ")
            column = 0 if breaks else column + 1
        parts.append(token)
        in_directive = not is_line and (in_directive or begins_line)
        last, column = ("", 0) if is_line or begins_line else (token, column + len(token))
    return "".join(parts) + ("\n" if last else "")


class Compact(NamedTuple):
    """One of the user's lines, without comments and needless spaces."""

    text: str
    is_rigid: bool  # It must stay a line of its own, spelled like this.


def compact(lines: Sequence[Line], system_macros: set[str]) -> list[Compact]:
    """Spaces stay wherever a macro could quote them."""
    tokens = [token for line in lines for token in line.tokens]
    reserved = {word for word in words_of(lines) if word.startswith("_")}
    callable_macros = {line.tokens[2] for line in macros.definitions(lines)} | system_macros | reserved
    in_calls = {at for call in macros.calls(tokens, callable_macros) for at in call}
    numbered = macros.leading_to(lines, {"__LINE__"})
    found: list[Compact] = []
    at = 0
    for line in lines:
        text, is_rigid = "", line.directive is not None
        for left, token, space in zip(("", *line.tokens), line.tokens, line.spaced):
            keeps_space = line.directive is not None or at in in_calls or would_merge(left, token)
            text += " " * (space and keeps_space and left != "") + token
            # Such as a digraph or a universal character name, which is several of our tokens and one of the compiler's.
            is_odd = (would_merge(left, token) and not space) or token == "\\" or is_lone_quote(token)
            is_rigid = is_rigid or is_odd or at in in_calls or token in numbered
            at += 1
        found.append(Compact(text + "\n" if text else "", is_rigid))
    return found


def is_lone_quote(token: str) -> bool:
    return token[0] in "\"'" and not re.fullmatch(r"""(["'])(?:(?!\1)[^\\]|\\.)*\1\w*""", token)


def directive_text(line: Line) -> str:
    if line.directive != "define":
        return line.spelling() + "\n"
    body = line.tokens.index(")") + 1 if macros.with_arguments([line]) else 3
    return f"#define {join(line.tokens[2:body])} {join(line.tokens[body:])}".rstrip() + "\n"
