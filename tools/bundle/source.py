"""Reads a C++ file as the preprocessor sees it: logical lines of tokens."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

LARGEST_FILE = 8 << 20

SPLICE = re.compile(r"\\[ \t]*\n")
TOKEN = re.compile(
    r"""
      (?P<newline> \n )
    | (?P<blank>   [ \t\f\v]+ | //[^\n]* | /\*.*?\*/ )
    | (?P<comment> /\* )                                               # one that never ends
    | (?P<raw>     (?:u8|[uUL])?R" (?P<delimiter>[^\s()\\]{0,16}) \( )  # only its opening
    | (?:u8|[uUL])? (?: "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' ) \w*
    | ["'][^\n]*                                                       # a lone quote, as in #error or under #if 0
    | \.?\d (?: [eEpP][+-] | '\w | [\w.] )*
    | [\w$\x80-\U0010ffff]+
    | <=> | <<= | >>= | ->\* | \.\.\. | :: | -> | \.\* | \+\+ | -- | << | >> | && | \|\| | \#\# | [-+*/%^&|<>=!]= | .
    """,
    re.VERBOSE | re.DOTALL,
)
WORD = re.compile(r"(?!\d)[\w$\x80-\U0010ffff]+")

PRAGMA_ONCE = ("#", "pragma", "once")
OPENING = ("if", "ifdef", "ifndef")
BRANCHING = ("elif", "elifdef", "elifndef", "else")
KEYWORDS = frozenset(
    """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default
    defined delete do double dynamic_cast else enum explicit export extern false final float for friend goto if import
    inline int long module mutable namespace new noexcept not not_eq nullptr operator or or_eq override private
    protected public register reinterpret_cast requires return short signed sizeof static static_assert static_cast
    struct switch template this thread_local throw true try typedef typeid typename union unsigned using virtual void
    volatile wchar_t while xor xor_eq""".split()
)


class BundleError(Exception):
    """Something that the user gave cannot be used."""


@dataclass(frozen=True)
class Line:
    """A logical line. A splice, a comment or a raw string may make it span several of the file's."""

    text: str  # as written, with its newline
    tokens: tuple[str, ...]
    spaced: tuple[bool, ...]  # whether a blank or a comment comes before each token
    place: str  # FILE:LINE

    @property
    def directive(self) -> str | None:
        """Such as "include"; None for a line of code."""
        if self.tokens[:1] != ("#",):
            return None
        return self.tokens[1] if len(self.tokens) > 1 else ""

    def spelling(self, first: int = 0) -> str:
        """The tokens from this one on, with one space wherever there was any."""
        return "".join(" " * space + token for space, token in zip(self.spaced[first:], self.tokens[first:])).lstrip()

    def header(self) -> str | None:
        """What an #include names, with its quotes or brackets."""
        named = re.match(r'<[^>]*>|"[^"]*"', self.spelling(2)) if self.directive == "include" else None
        return named[0] if named else None


def is_word(token: str) -> bool:
    return WORD.fullmatch(token) is not None


def words_of(lines: Iterable[Line]) -> set[str]:
    return set(filter(is_word, {token for line in lines for token in line.tokens}))


def code_of(lines: Iterable[Line]) -> list[str]:
    return [token for line in lines if line.directive is None for token in line.tokens]


def with_code(lines: Iterable[Line], tokens: Iterable[str]) -> list[Line]:
    """The lines with a replacement for each token of code_of(lines). An empty one takes the token out."""
    rest = iter(tokens)
    return [
        replace(line, tokens=tuple(filter(None, islice(rest, len(line.tokens))))) if line.directive is None else line
        for line in lines
    ]


def decode(data: bytes, name: str) -> str:
    refusal = BundleError(f"{name}: this is binary, or text in another encoding: save it as UTF-8")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise refusal from error
    if "\0" in text:
        raise refusal
    return re.sub(r"\r\n?", "\n", text)


def read(path: Path) -> list[Line]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BundleError(f"{path}: {error.strerror}") from error
    if len(data) > LARGEST_FILE:
        raise BundleError(f"{path}: larger than {LARGEST_FILE >> 20} MiB")
    return split(decode(data, str(path)), str(path))


class Spliced:
    """A text without its backslash-newlines, and a map from its positions to those in the original."""

    def __init__(self, original: str) -> None:
        self.text = SPLICE.sub("", original)
        self._ends = [0]  # of each splice, in the original
        self._places = [0]  # the same in `text`
        for splice in SPLICE.finditer(original):
            self._places.append(self._places[-1] + splice.start() - self._ends[-1])
            self._ends.append(splice.end())

    def to_original(self, place: int) -> int:
        last = bisect.bisect_right(self._places, place) - 1
        return self._ends[last] + place - self._places[last]

    def from_original(self, place: int) -> int:
        last = bisect.bisect_right(self._ends, place) - 1
        return self._places[last] + place - self._ends[last]


def scan(text: str, name: str) -> Iterator[tuple[str, int]]:
    """Each token, " " for a blank and "\\n" for a line's end, with the place of its last character."""
    spliced = Spliced(text)
    at = 0

    def unclosed(what: str) -> BundleError:
        number = text.count("\n", 0, spliced.to_original(at)) + 1
        return BundleError(f"{name}:{number}: this {what} never ends")

    while found := TOKEN.match(spliced.text, at):
        token, end = " " if found["blank"] else found[0], found.end()
        if found["comment"]:
            raise unclosed("comment")
        if found["raw"]:  # Splices do not count in a raw string.
            body = spliced.to_original(end - 1) + 1
            closing = re.compile(re.escape(f'){found["delimiter"]}"') + r"\w*").search(text, body)
            if not closing:
                raise unclosed("raw string")
            token, end = token + text[body : closing.end()], spliced.from_original(closing.end())
        at = end
        yield token, spliced.to_original(end - 1)


def split(text: str, name: str) -> list[Line]:
    while not text.endswith("\n") or re.search(r"\\[ \t]*\n\Z", text[-200:]):
        text += "\n"
    lines: list[Line] = []
    tokens: list[str] = []
    spaced: list[bool] = []
    begin, number, space = 0, 1, False
    for token, last in scan(text, name):
        if token == "\n":
            if tokens[:2] == ["%", ":"]:  # the digraph for #
                tokens[:2], spaced[:2] = ["#"], [False]
            lines.append(Line(text[begin : last + 1], tuple(tokens), tuple(spaced), f"{name}:{number}"))
            begin, number, tokens, spaced = last + 1, number + lines[-1].text.count("\n"), [], []
        elif token != " ":
            tokens.append(token)
            spaced.append(space)
        space = token == " "
    return lines


def with_depth(lines: Iterable[Line]) -> Iterator[tuple[Line, int]]:
    """Each line, and how many conditionals it is in. An #if and its #endif count as inside."""
    opened: list[Line] = []
    for line in lines:
        if line.directive in OPENING:
            opened.append(line)
        elif line.directive in (*BRANCHING, "endif") and not opened:
            raise BundleError(f"{line.place}: #{line.directive} without #if")
        yield line, len(opened)
        if line.directive == "endif":
            opened.pop()
    if opened:
        raise BundleError(f"{opened[-1].place}: #{opened[-1].directive} without #endif")
