"""Where macros make the spelling of code matter."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence

from source import Line, words_of


def definitions(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.directive == "define" and len(line.tokens) > 2]


def with_arguments(lines: Iterable[Line]) -> set[str]:
    return {line.tokens[2] for line in definitions(lines) if line.tokens[3:4] == ("(",) and not line.spaced[3]}


def leading_to(lines: Iterable[Line], tokens: set[str]) -> set[str]:
    """These tokens, and the macros that expand to one of them, themselves or through another."""
    defined = definitions(lines)
    found = set(tokens)
    while more := {line.tokens[2] for line in defined if found.intersection(line.tokens[3:])} - found:
        found |= more
    return found


def literal(lines: Iterable[Line]) -> set[str]:
    """The macros that quote or paste their arguments."""
    return leading_to(lines, {"#", "##"}) - {"#", "##"}


def calls(tokens: Sequence[str], names: Container[str]) -> Iterator[range]:
    """The places of each NAME(...), from the name to the closing bracket."""
    for first, token in enumerate(tokens[:-1]):
        if token in names and tokens[first + 1] == "(":
            last, depth = first + 1, 1
            while depth > 0 and last + 1 < len(tokens):
                last += 1
                depth += (tokens[last] == "(") - (tokens[last] == ")")
            yield range(first, last + 1)


def pasted(lines: Sequence[Line], candidates: Iterable[str]) -> set[str]:
    """Those of the candidates that ## could make in these lines."""
    pasting = [line for line in definitions(lines) if "##" in line.tokens]
    if not pasting:
        return set()
    tokens = [token for line in lines for token in line.tokens]
    pieces = words_of(pasting) | {tokens[at] for call in calls(tokens, literal(lines)) for at in call}
    pieces |= {token for line in definitions(lines) if pieces.intersection(line.tokens[2:3]) for token in line.tokens}

    def joins(name: str, most: int) -> bool:
        cuts = range(1, len(name)) if most > 1 else ()
        return any(name[:cut] in pieces and (name[cut:] in pieces or joins(name[cut:], most - 1)) for cut in cuts)

    return {name for name in candidates if joins(name, 4)}
