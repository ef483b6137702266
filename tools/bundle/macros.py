"""Where macros make the spelling of code matter."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from source import Line, is_word, with_depth, words_of


def definitions(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.directive == "define" and len(line.tokens) > 2]


def with_arguments(lines: Iterable[Line]) -> set[str]:
    return {line.tokens[2] for line in definitions(lines) if line.tokens[3:4] == ("(",) and not line.spaced[3]}


def parameters(lines: Iterable[Line]) -> set[str]:
    heads = (line.tokens[4 : line.tokens.index(")")] for line in lines if with_arguments([line]))
    return {token for head in heads for token in head if is_word(token)}


def temporary(lines: Sequence[Line]) -> set[str]:
    """The macros that are defined, and undefined again, under no condition."""
    plain = [line for line, depth in with_depth(lines) if depth == 0]
    undefined = {line.tokens[2] for line in plain if line.directive == "undef"}
    return {line.tokens[2] for line in definitions(plain)} & undefined


def brought_in(lines: Iterable[Line]) -> dict[str, set[str]]:
    """For each macro, its name and the words that it may expand to, itself or through another."""
    defined = definitions(lines)
    found: dict[str, set[str]] = {line.tokens[2]: set() for line in defined}
    for line in defined:
        for name in leading_to(defined, {line.tokens[2]}):
            found[name] |= words_of([line])
    return found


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


def spelled_arguments(lines: Sequence[Line], tokens: Sequence[str]) -> Iterator[str]:
    """The tokens of the calls that may quote or paste, but for a last word that the macro only passes on."""
    names, defined = literal(lines), definitions(lines)

    def spells_last(line: Line) -> bool:
        if not with_arguments([line]):
            return True
        end = line.tokens.index(")")
        last, body = line.tokens[end - 1], line.tokens[end + 1 :]
        return not is_word(last) or not names.isdisjoint(body) or "##" in body or ("#", last) in zip(body, body[1:])

    spelling = {line.tokens[2] for line in defined if spells_last(line)}
    for call in calls(tokens, names):
        is_passed_on = tokens[call[0]] not in spelling and tokens[call[-3]] == ","
        yield from (tokens[at] for at in call if at != call[-2] or not is_passed_on)


def without_pasting(lines: Sequence[Line]) -> list[Line]:
    """Where a macro of one parameter pastes one suffix to it, each call passes the result as a second argument.

    The names that it made are then like any others. Only a macro that is always called with one word is changed.
    """
    result = list(lines)
    for definition in definitions(lines):
        tokens = definition.tokens
        if tokens.count("##") != 1 or not with_arguments([definition]) or tokens[5] != ")":
            continue
        name, at = tokens[2], tokens.index("##")
        before, parameter, _, suffix = tokens[at - 2 : at + 2]
        uses = [line for line in lines if name in line.tokens and line is not definition and line.directive != "undef"]
        are_plain = all(line.tokens[:2] + line.tokens[3:] == (name, "(", ")", ";") for line in uses)
        if parameter != tokens[4] or parameter == suffix or before == "#" or not are_plain:
            continue
        made = parameter + suffix
        for index, line in enumerate(lines):
            if line is definition:
                changed = (*tokens[:5], ",", made, *tokens[5 : at - 1], made, *tokens[at + 2 :])
                result[index] = replace(line, tokens=changed, spaced=(False,) * len(changed))
            elif line in uses:
                result[index] = replace(line, tokens=(*line.tokens[:3], ",", line.tokens[2] + suffix, ")", ";"))
    return result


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
