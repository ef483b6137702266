"""The user's program, with its own headers written out where it includes them.

Conditions are not evaluated, since they may come out differently at the judge. So a header is left out only where
an earlier copy is sure to have been compiled.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import macros
import system
from source import BRANCHING, OPENING, PRAGMA_ONCE, BundleError, Line, read, split, with_depth

DEEPEST = 100
MOST_LINES = 1_000_000


class Branch(NamedTuple):
    """One branch of a conditional."""

    opening: int  # the place of the #if in Program.lines
    number: int


def guard_of(lines: Sequence[Line]) -> str | None:
    """The macro of an include guard round the whole file."""
    solid = [(line, depth) for line, depth in with_depth(lines) if line.tokens not in ((), PRAGMA_ONCE)]
    if len(solid) < 3 or solid[-1][0].directive != "endif":
        return None
    tested = re.fullmatch(r"ifndef (\w+)|if ?! ?defined[ (]+(\w+)[ )]*", solid[0][0].spelling(1))
    name = tested and (tested[1] or tested[2])
    if not name or solid[1][0].tokens[:3] != ("#", "define", name):
        return None
    leaves = any(depth == 1 and line.directive in (*BRANCHING, "endif") for line, depth in solid[:-1])
    return None if leaves else name


class Program:
    def __init__(self, main: Path, folders: Sequence[Path], fallbacks: Sequence[Path], library: Path) -> None:
        """`folders` serve both kinds of #include, and `fallbacks` only those with quotes."""
        self.lines: list[Line] = []
        self.own: set[int] = set()  # which lines are the main file's
        self.files: set[Path] = set()
        self.library_headers: list[str] = []  # such as ramify/search/beam.hpp
        self.library_place = 0  # the library goes before this line
        self.system_headers: list[str] = []  # with brackets
        self.warnings: list[str] = []
        self.is_complete = True  # whether every header is known by name
        self.guards: dict[str, list[tuple[int, int, int]]] = {}  # for each copy, the lines that stand for #pragma once

        self._folders, self._fallbacks, self._library = list(folders), list(fallbacks), library.resolve()
        self._branches: list[Branch] = []
        self._library_branches: list[Branch] = []
        self._copies: dict[Path | str, list[list[Branch]]] = {}  # by file for #pragma once, else by guard
        self._macros: set[str] = set()
        self._once: dict[Path, str] = {}
        self._open: list[Path] = []
        self._add_file(main, read(main))

    def defined_for_library(self) -> set[str]:
        """The macros that are defined where the library stands, whatever the judge's conditions."""
        before = [line for line, depth in list(with_depth(self.lines))[: self.library_place] if depth == 0]
        undefined = {line.tokens[-1] for line in self.lines if line.directive == "undef"}
        return {line.tokens[2] for line in macros.definitions(before)} - undefined

    def _add_file(self, path: Path, lines: Sequence[Line], guard_is_open: bool = False) -> None:
        self.files.add(path.resolve())
        self._open.append(path)
        for line, depth in with_depth(lines):
            if not (guard_is_open and depth == 1):
                self._follow_conditional(line)
            if line.directive == "include":
                self._include(line)
            elif line.directive in ("if", "elif"):
                self._add(self._answer_has_include(line))
            elif line.tokens != PRAGMA_ONCE:
                self._add(line)
        self._open.pop()

    def _add(self, line: Line) -> None:
        if len(self.lines) == MOST_LINES:
            raise BundleError(f"{line.place}: the program has over {MOST_LINES:,} lines")
        if line.directive in ("define", "undef") and len(line.tokens) > 2:
            self._macros.add(line.tokens[2])
            if line.directive == "undef":
                self._copies.pop(line.tokens[2], None)
        if len(self._open) == 1:
            self.own.add(len(self.lines))
        self.lines.append(line)

    def _add_text(self, text: str) -> None:
        self.lines += split(text, "")

    def _follow_conditional(self, line: Line) -> None:
        if line.directive in OPENING:
            self._branches.append(Branch(len(self.lines), 0))
        elif line.directive in BRANCHING:
            opening, number = self._branches.pop()
            self._branches.append(Branch(opening, number + 1))
        elif line.directive == "endif":
            self._branches.pop()

    def _find(self, header: str) -> Path | None:
        folders = self._folders
        if header.startswith('"'):
            folders = [self._open[-1].parent, *folders, *self._fallbacks]
        name = header[1:-1].replace("\\", "/")
        if name.startswith("ramify/"):  # not a copy that the user keeps
            folders = [self._library]
        return next((folder / name for folder in folders if os.path.isfile(folder / name)), None)

    def _answer_has_include(self, line: Line) -> Line:
        """A header that gets bundled is there, though the judge has no such file."""
        asked = r'__has_include ?\( ?(<[^>]*>|"[^"]*") ?\)'
        text = re.sub(asked, lambda found: " 1 " if self._find(found[1]) else found[0], line.spelling())
        return line if text == line.spelling() else split(text, line.place)[0]

    def _include(self, line: Line) -> None:
        header = line.header()
        path = self._find(header) if header else None
        if path is None:
            self._leave_to_judge(line, header)
        elif self._library in path.resolve().parents:
            self._include_library(path.resolve().relative_to(self._library).as_posix())
        elif len(self._open) > DEEPEST:
            raise BundleError(f"{line.place}: {header} includes itself; give it #pragma once")
        else:
            self._include_local(path)

    def _leave_to_judge(self, line: Line, header: str | None) -> None:
        if header is None:
            if line.tokens[2:] != ("__FILE__",):
                self.warnings.append(f"{line.place}: a header named by a macro is not bundled")
                self.is_complete = False
        else:
            name = header[1:-1]
            expected = name.startswith("ramify/") or (header.startswith('"') and not system.has_header(name))
            if expected and not self._branches:
                hint = "the library has no such header" if name.startswith("ramify/") else "name its folder with -I"
                raise BundleError(f"{line.place}: cannot find {header}: {hint}")
            if expected or name.startswith("boost/"):
                self.warnings.append(f"{line.place}: {header} is not bundled, and a judge may not have it")
            if not expected:
                self.system_headers.append(f"<{name}>")
        self._add(line)

    def _include_library(self, name: str) -> None:
        """The library stands where it is first included, or before the conditional that hides it from a later use."""
        if not self.library_headers:
            self.library_place, self._library_branches = len(self.lines), list(self._branches)
        while self._library_branches != self._branches[: len(self._library_branches)]:
            self.library_place = self._library_branches.pop().opening
        self.library_headers.append(name)

    def _include_local(self, path: Path) -> None:
        lines = read(path)
        guard = guard_of(lines)
        once = guard is None and any(line.tokens == PRAGMA_ONCE for line in lines)
        first_guard = guard is not None and guard not in self._macros
        if identity := path.resolve() if once else guard:
            copies = self._copies.setdefault(identity, [])
            if any(copy == self._branches[: len(copy)] for copy in copies):
                return
            copies.append(list(self._branches))
        self._add_text(f"// ---- {ascii(path.name)[1:-1]} ----")
        if once:
            macro = self._once.setdefault(path.resolve(), f"RAMIFY_ONCE_{len(self._once)}")
            lines = [*split(f"#ifndef {macro}\n#define {macro}", ""), *lines, *split("#endif", "")]
            first_guard = macro not in self._macros
        first = len(self.lines)
        self._add_file(path, lines, first_guard)
        if once:
            self.guards.setdefault(macro, []).append((first, first + 1, len(self.lines) - 1))
