"""Replaces runs of tokens that recur by macros. The compiler gets the same tokens back."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from layout import join, would_merge

LONGEST = 40
PASSES = 3
MARGINS = (24, 12, 6, 3, 0)  # Each round drops the macros that save no more than this, and looks for better ones.
NAME = "xx"  # stands for a macro's name when sizes are worked out
OVERHEAD = len(f"#define {NAME} \n") + 1  # The result is shorter if the smallest savings wait for a later pass.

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
    """For each run that might be worth a macro: the most that it could save (negated), its length and its places."""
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
        if gain > 0 and queue and gain < -queue[0][0]:  # It saves less than its estimate.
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


def parts_of(text: Text) -> list[list[str]]:
    """The code, and then the body of each macro."""
    parts: list[list[str]] = [[]]
    for token in text.tokens[1:]:
        if token:
            parts[-1].append(token)
        else:
            parts.append([])
    return parts[:-1]


class Dictionary:
    """Macros by all the tokens that they stand for."""

    def __init__(self, phrases: dict[str, Phrase]) -> None:
        self._names = {phrase: name for name, phrase in phrases.items()}
        self._prefixes = {phrase[:length] for phrase in self._names for length in range(1, len(phrase) + 1)}

    def _matches(self, tokens: Sequence[str], frozen: Sequence[bool], at: int) -> Iterator[tuple[int, str]]:
        end = at + 1
        while end <= len(tokens) and not frozen[end - 1] and (phrase := tuple(tokens[at:end])) in self._prefixes:
            if phrase in self._names:
                yield end, self._names[phrase]
            end += 1

    def spell(self, tokens: Sequence[str], frozen: Sequence[bool], into: Text, but: str = "") -> None:
        """Adds the shortest spelling: a shortest path, on which it matters to a space whether a macro came last."""
        ways: list[dict[bool, tuple[int, int, bool, str]]] = [{} for _ in range(len(tokens) + 1)]
        ways[0][False] = (0, 0, False, "")
        for at, token in enumerate(tokens):
            macros = [(end, name, True) for end, name in self._matches(tokens, frozen, at) if name != but]
            for end, word, is_macro in ((at + 1, token, False), *macros):
                for after_macro, (size, _, _, last) in ways[at].items():
                    size += would_merge(NAME if after_macro else last, NAME if is_macro else word) + len(word)
                    if is_macro not in ways[end] or size < ways[end][is_macro][0]:
                        ways[end][is_macro] = (size, at, after_macro, word)
        chosen: list[tuple[str, bool]] = []
        at, is_macro = len(tokens), min(ways[-1], key=ways[-1].__getitem__)
        while at > 0:
            _, at, is_macro, word = ways[at][is_macro]
            chosen.append((word, frozen[at]))
        for word, is_frozen in reversed(chosen):
            into.add(word, is_frozen)


def worth_keeping(text: Text, defined: Sequence[str], margin: int) -> dict[str, Phrase]:
    """The macros that save `margin` more than they cost, each with all the tokens that it stands for."""
    bodies = dict(zip(defined, parts_of(text)[1:]))
    sizes = {name: len(join(body)) for name, body in bodies.items()}
    gains = {name: -len(f"#define {name} \n") - size for name, size in sizes.items()}
    for before, name, after in zip(text.tokens, text.tokens[1:], text.tokens[2:]):
        if body := bodies.get(name):
            gains[name] += sizes[name] + would_merge(before, body[0]) + would_merge(body[-1], after)
            gains[name] -= len(name) + would_merge(before, NAME) + would_merge(NAME, after)

    def expanded(token: str) -> Phrase:
        return tuple(each for part in bodies[token] for each in expanded(part)) if token in bodies else (token,)

    return {name: expanded(name) for name in defined if gains[name] > margin}


def respelled(original: Text, phrases: dict[str, Phrase]) -> Text:
    """A pass takes the best saving first, and so spoils places where other macros would have fitted better."""
    dictionary, text = Dictionary(phrases), Text()
    dictionary.spell(original.tokens[1:], original.frozen[1:], text)
    for name, phrase in phrases.items():
        dictionary.spell(phrase, [False] * len(phrase), text, but=name)
        text.add("", frozen=True)
    return text


def abbreviate(
    original: Text, names: Iterator[str], letters: Sequence[str] = (), thorough: bool = False
) -> tuple[dict[str, Phrase], list[str]]:
    """The macros, and the tokens that use them. If `thorough`, which is slower, the commonest get the `letters`."""
    original.add("", frozen=True)
    text = original
    defined: list[str] = []
    for _ in range(PASSES):  # A later pass finds runs that hold macros.
        text = shorten(text, names, defined)
    for margin in MARGINS if thorough else ():
        phrases = worth_keeping(text, defined, margin)
        names = itertools.chain([name for name in defined if len(name) > 1], names)
        counts = Counter(text.tokens)
        commonest = sorted(phrases, key=lambda name: -counts[name])
        phrases = {new: phrases[old] for old, new in zip(commonest, itertools.chain(letters, names))}
        defined = list(phrases)
        text = shorten(respelled(original, phrases), names, defined)
    code, *bodies = parts_of(text)
    return {name: tuple(body) for name, body in zip(defined, bodies)}, code
