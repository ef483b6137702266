"""Replaces runs of tokens that recur by macros. The compiler gets the same tokens back."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

from layout import join, would_merge

LONGEST = 40
PASSES = 3
NAME = "xx"  # stands for a macro's name when sizes are worked out
OVERHEAD = len(f"#define {NAME} \n") + 2  # Leaving the smallest savings to a later pass pays.

Phrase = tuple[str, ...]


class Text:
    """Tokens, of which the frozen ones must stay as they are."""

    def __init__(self) -> None:
        self.tokens = [""]
        self.frozen = [True]

    def add(self, token: str, frozen: bool = False) -> None:
        self.tokens.append(token)
        self.frozen.append(frozen)


def repeats(text: Text) -> Iterator[tuple[int, int, list[int]]]:
    """The most that it could save, negated, the length and the places of each run that might be worth a macro."""
    tokens = ["" if frozen else token for token, frozen in zip(text.tokens, text.frozen)]
    pending = [(0, 0, list(range(len(tokens))))]
    while pending:
        length, size, places = pending.pop()
        by_next: defaultdict[str, list[int]] = defaultdict(list)
        for at in places:
            by_next[tokens[at + length]].append(at)
        by_next.pop("", None)
        last = tokens[places[0] + length - 1] if length > 0 else ""
        longer = [(token, each) for token, each in by_next.items() if len(each) > 1 and length < LONGEST]
        pending += ((length + 1, size + would_merge(last, token) + len(token), each) for token, each in longer)
        most = len(places) * (size - len(NAME) + (length > 1)) - OVERHEAD - size
        if most > 0 and not any(len(each) == len(places) for _, each in longer):
            yield -most, length, places


def saving(tokens: Sequence[str], used: bytearray, length: int, places: Sequence[int]) -> tuple[int, list[int]]:
    """How many characters a macro for this run would save, and where it would stand."""
    first, last = tokens[places[0]], tokens[places[0] + length - 1]
    size = len(join(tokens[places[0] : places[0] + length]))
    total, end = -OVERHEAD - size, 0
    chosen: list[int] = []
    for at in places:
        if at < end or used.find(1, at, at + length) >= 0:
            continue
        before = NAME if used[at - 1] else tokens[at - 1]
        after = NAME if used[at + length] else tokens[at + length]
        spaces = would_merge(before, first) + would_merge(last, after)
        gain = size + spaces - len(NAME) - would_merge(before, NAME) - would_merge(NAME, after)
        if gain > 0:
            total, end = total + gain, at + length
            chosen.append(at)
    return total, chosen


def shorten(text: Text, names: Iterator[str], defined: list[str]) -> Text:
    """One pass, best saving first. The body of each new macro joins the text at its end, closed by an empty token."""
    used = bytearray(len(text.tokens))
    queue = list(repeats(text))
    heapq.heapify(queue)
    replaced: dict[int, str] = {}
    bodies: dict[str, Sequence[str]] = {}
    while queue:
        _, length, places = heapq.heappop(queue)
        gain, places = saving(text.tokens, used, length, places)
        if gain > 0 and queue and gain < -queue[0][0]:  # It saves less than was thought.
            heapq.heappush(queue, (-gain, length, places))
        elif gain > 0:
            name = next(names)
            bodies[name] = text.tokens[places[0] : places[0] + length]
            for at in places:
                replaced[at] = name
                used[at : at + length] = b"\1" * length
    shorter = Text()
    for at, token in enumerate(text.tokens):
        if at > 0 and (at in replaced or not used[at]):
            shorter.add(replaced.get(at, token), text.frozen[at])
    for name, body in bodies.items():
        defined.append(name)
        for token in body:
            shorter.add(token)
        shorter.add("", frozen=True)
    return shorter


def abbreviate(text: Text, names: Iterator[str]) -> tuple[dict[str, Phrase], list[str]]:
    """The macros, and the tokens that use them."""
    text.add("", frozen=True)
    defined: list[str] = []
    for _ in range(PASSES):  # A later pass finds runs that hold macros.
        text = shorten(text, names, defined)
    parts: list[list[str]] = [[]]
    for token in text.tokens[1:]:
        if token:
            parts[-1].append(token)
        else:
            parts.append([])
    return {name: tuple(body) for name, body in zip(defined, parts[1:])}, parts[0]
