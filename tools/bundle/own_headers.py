"""Shortens the user's headers in ways that are only sound because the whole program is in one file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from program import Program
from source import Line, with_depth, words_of

BLANK = Line("", (), (), "")

# With one of these, a name may be known outside the program, or be read as text.
EXPOSING = frozenset(
    "extern asm __asm __asm__ typeid source_location stacktrace __func__ __FUNCTION__ __PRETTY_FUNCTION__".split()
)


def is_whole(program: Program) -> bool:
    """Whether it has its own main, so that no grader is linked to it, and includes only what can be seen."""
    is_seen = all(line.header() for line in program.lines if line.directive == "include")
    return is_seen and not program.warnings and "main" in words_of(program.lines[at] for at in program.own)


def without_needless_directives(program: Program, included: set[str]) -> list[Line]:
    """Blanks the guard of a header that stands only once, and an #include of what the library has `included`."""
    needless = {at for copies in program.guards.values() if len(copies) == 1 for at in copies[0]}
    lines = [BLANK if at in needless else line for at, line in enumerate(program.lines)]
    _, depth = list(with_depth([*lines[: program.library_place], BLANK]))[-1]
    if depth == 0:
        for at in set(range(program.library_place, len(lines))) - program.own:
            if lines[at].header() in included - {"<cassert>"}:
                lines[at] = BLANK
    return lines


def renamable(lines: Sequence[Line], fixed: set[str]) -> list[str]:
    """The names that are worth shortening, commonest first."""
    words = words_of(lines)
    if not words.isdisjoint(EXPOSING):
        return []
    counts = Counter(token for line in lines for token in line.tokens)
    return [word for word, _ in counts.most_common() if word in words and len(word) > 2 and word not in fixed]
