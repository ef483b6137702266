"""Chooses the library's headers that a program needs, and puts them in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from declarations import Kind, public_in
from source import BRANCHING, OPENING, PRAGMA_ONCE, Line, code_of, read, with_depth, words_of
from uses import uses_in


def decided(lines: Iterable[Line], defined: set[str]) -> Iterator[Line]:
    """Takes the #else of each conditional that looks for Boost, or for the absence of a macro that is `defined`."""
    level, skipping = 0, False
    for line, depth in with_depth(lines):
        is_false = line.directive == "if" and "<boost/" in line.spelling()
        if level == 0 and (is_false or (line.directive == "ifndef" and line.tokens[2] in defined)):
            level, skipping = depth, True
        elif depth == level and line.directive in ("else", "endif"):
            level, skipping = depth if line.directive == "else" else 0, False
        elif not skipping:
            yield line


def without_checkpointer(lines: Sequence[Line]) -> list[Line]:
    """Takes out of a driver's spec the alias that names its checkpointer, and the template head above that."""
    aliases = {at for at, line in enumerate(lines) if line.tokens[:2] == ("using", "checkpointer")}
    return [line for at, line in enumerate(lines) if aliases.isdisjoint((at, at + 1))]


class Header:
    def __init__(self, path: Path, defined: set[str]) -> None:
        self.includes: list[str] = []  # the library's own headers
        self.system: list[str] = []  # directives that include the others, each with the conditions round it
        self.lines: list[Line] = []  # the rest
        conditions: list[list[str]] = []
        for line in decided(read(path), defined):
            if line.directive in OPENING:
                conditions.append([])
            if line.directive in (*OPENING, *BRANCHING):
                conditions[-1].append(line.spelling() + "\n")
            elif line.directive == "endif":
                conditions.pop()
            header = line.header()
            if header and header[1:].startswith("ramify "):  # a sentence about the compiler
                continue
            if header and header[1:].startswith("ramify/"):
                self.includes.append(header[1:-1])
            elif header:
                opening = "".join(text for condition in conditions for text in condition)
                self.system.append(f"{opening}#include{header}\n" + "#endif\n" * len(conditions))
                if "RAMIFY_" in opening.replace("RAMIFY_PORTABLE", ""):  # A macro of ours comes after the prelude.
                    self.lines.append(line)
            elif line.tokens not in ((), PRAGMA_ONCE):
                self.lines.append(line)
        public = public_in(code_of(self.lines))
        self.names = {each.name for each in public}
        self.functions = {each.name for each in public if each.kind is Kind.FUNCTION}
        self.only_includes = bool(self.includes) and not code_of(self.lines)


class Library:
    def __init__(self, folder: Path, included: Sequence[str], defined: set[str]) -> None:
        self._folder, self._included, self._defined = folder, included, defined
        self.headers: dict[str, Header] = {}  # all that an ordinary build reads, each after those that it includes
        for name in included:
            self._load(name)

    def _load(self, name: str) -> None:
        if name not in self.headers:
            header = Header(self._folder / name, self._defined)
            for each in header.includes:
                self._load(each)
            self.headers[name] = header

    def prelude(self) -> str:
        """The system's headers, also for the parts left out, since a program may use them without including them."""
        groups: dict[tuple[str, str], str] = {}  # Those under the same conditions share them.
        for text in dict.fromkeys(text for header in self.headers.values() for text in header.system):
            opening, _, rest = text.rpartition("#include")
            name, _, closing = rest.partition("\n")
            groups[opening, closing] = groups.get((opening, closing), "") + f"#include{name}\n"
        return "".join(opening + includes + closing for (opening, closing), includes in groups.items())

    def always_included(self) -> set[str]:
        """Those of the prelude that are under no condition, with their brackets."""
        texts = (text for header in self.headers.values() for text in header.system)
        return {text.removeprefix("#include").strip() for text in texts if text.startswith("#include")}

    def leave_out_checkpoints(self) -> None:
        """The drivers then refuse a checkpoint, and bring in none of the code for one."""
        for name, header in self.headers.items():
            if name.startswith("ramify/search/"):
                header.lines = without_checkpointer(header.lines)
                header.includes = [each for each in header.includes if "/checkpoint/" not in each]

    def needed_by(self, program: Sequence[Line]) -> list[str]:
        """A header that only gathers others, such as ramify.hpp, brings in just those that the program names."""
        known = {name for header in self.headers.values() for name in header.names}
        uses = uses_in(program, known)
        unknown = uses.qualified - known

        def is_used(header: Header) -> bool:
            if header.names & (uses.qualified | uses.possible) or header.functions & uses.called:
                return True
            return bool(unknown) and not unknown.isdisjoint(words_of(header.lines))

        needed = {*self._included, *(name for name, header in self.headers.items() if is_used(header))}
        for name, header in reversed(self.headers.items()):
            if name in needed:
                optional = [each for each in header.includes if header.only_includes and self.headers[each].names]
                needed.update(set(header.includes).difference(optional))
        return [name for name in self.headers if name in needed]
