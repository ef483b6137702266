"""Puts a program and the part of the library that it uses into one text."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

import macros
import own_headers
import system
from layout import compact
from library import Library
from pack import Packer
from program import Program
from source import BundleError, words_of
from trimming import Trimmer

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"
SPARE = 0.1  # of the limit, since judges count in different ways
NEEDS_CPP20 = "#if __cplusplus<=201703L&&!_MSVC_LANG\n#include<ramify needs C++20>\n#endif\n"


def notice() -> str:
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    return f"/* This file holds parts of the ramify library, under this licence.\n\n{licence}*/\n"


def versions(program: Program, library: Library, headers: Sequence[str]) -> Iterator[str]:
    """Versions of the whole text, each shorter and harder to read. The main file is minified last."""
    installed = system.names_in(library.prelude(), program.system_headers)
    lines = macros.without_pasting([line for name in headers for line in library.headers[name].lines])
    trimmed = Trimmer(lines, program, library.prelude()).trimmed() if lines else lines
    packer = Packer(trimmed, program.lines, installed, library.prelude())
    block, place = packer.alone(), program.library_place
    short = compact(program.lines, installed.function_macros)

    def with_library(readable: Container[int]) -> str:
        texts = [line.text if at in readable else short[at].text for at, line in enumerate(program.lines)]
        return "".join([*texts[:place], block, *texts[place:]])

    yield with_library(range(len(short)))
    yield with_library(program.own)
    if not (installed.is_complete and program.is_complete):  # A macro could clash with a name in a header.
        yield with_library(())
        return
    yield packer.with_program(short, program.own, place)
    if own_headers.is_whole(program) and len(program.files) > 1:
        fewer = own_headers.without_needless_directives(program, library.always_included() if headers else set())
        short = compact(fewer, installed.function_macros)
        packer = packer.renaming(fewer, short, program.own)
        yield packer.with_program(short, program.own, place)
    yield with_library(())
    yield packer.with_program(short, (), place)


def choose(texts: Iterable[str], limit: int) -> str:
    """The first that leaves room to spare, or else the first that fits and is nearly the shortest."""
    sizes: dict[str, int] = {}
    for text in texts:
        sizes[text] = len(text.encode())
        if sizes[text] <= limit * (1 - SPARE):
            return text
    shortest = min(sizes, key=sizes.__getitem__)
    return next((text for text in sizes if sizes[text] <= min(limit, 1.02 * sizes[shortest])), shortest)


class Bundle:
    def __init__(self, main: Path, folders: Sequence[Path]) -> None:
        self.program = Program(main, folders, [main.parent, main.resolve().parent.parent, ROOT / "examples"], INCLUDE)
        if not self.program.library_headers and not any(line.tokens for line in self.program.lines):
            raise BundleError(f"{main}: there is no code in this file")
        self._library = Library(INCLUDE, self.program.library_headers, self.program.defined_for_library())
        if "checkpoint" not in words_of(self.program.lines):
            self._library.leave_out_checkpoints()
        self.headers = self._library.needed_by(self.program.lines)

    def text(self, limit: int) -> str:
        top = notice() + NEEDS_CPP20 if self.headers else ""
        return choose((top + version for version in versions(self.program, self._library, self.headers)), limit)
