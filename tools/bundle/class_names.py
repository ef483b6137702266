"""Names the template parameters and private members of each of the library's classes A, B, C and so on.

The parameters of aliases, concepts and variable templates are treated likewise. As with the locals of functions, the
same letters serve again in each declaration, so more runs of tokens recur.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from declarations import ANGLES, Declaration, Kind, after_brackets, declarations_in
from local_names import hidden_in, is_qualified
from source import KEYWORDS, is_word

# The text that these give names the template parameters.
EXPOSING = frozenset({"__PRETTY_FUNCTION__", "__FUNCSIG__", "source_location"})


def outermost(declarations: Iterable[Declaration]) -> Iterator[Declaration]:
    for each in declarations:
        yield from outermost(each.members) if each.kind is Kind.NAMESPACE else [each]


def parameters(tokens: Sequence[str]) -> Iterator[str]:
    """The named parameters, if the declaration is a template."""
    if tokens[0] != "template":
        return
    at, depth, in_default = 2, 1, False
    while depth > 0:
        before, token, after = tokens[at - 1 : at + 2]
        is_last = depth == 1 and not in_default and after in (",", ">", "=")
        follows_type = before in ("...", ">", ">>") or (is_word(before) and before not in ("const", "template"))
        if is_last and follows_type and is_word(token) and token not in KEYWORDS:
            yield token
        if depth == 1 and token in ("=", ","):
            in_default = token == "="
        depth += ANGLES.get(token, 0)
        at = after_brackets(tokens, at)


def base_words(tokens: Sequence[str]) -> Iterator[str]:
    """The tokens of every base clause."""
    in_head = in_bases = False
    for token in tokens:
        in_head = token in ("class", "struct") or (in_head and token not in ("{", ";"))
        in_bases = in_head and (in_bases or token == ":")
        if in_bases:
            yield token


def own_members(tokens: Sequence[str], declarations: Sequence[Declaration]) -> list[set[str]]:
    """For each declaration, the members that no other can refer to. A last underscore marks a private data member."""
    declared = [{each.name for each in owner.members} - {"", owner.name} for owner in declarations]
    users: defaultdict[str, set[int]] = defaultdict(set)
    for index, owner in enumerate(declarations):
        for at in owner.places:
            users[tokens[at]].add(index)
    qualified = {token for at, token in enumerate(tokens) if is_qualified(tokens, at)}

    def is_own(name: str) -> bool:
        if name in qualified:
            return name.endswith("_") and len(users[name]) == 1
        return all(name in declared[index] for index in users[name]) and (name.endswith("_") or len(users[name]) == 1)

    bases = set(base_words(tokens))  # A member of a base would hide a template parameter of the same letter.
    return [set() if each.name in bases else set(filter(is_own, names)) for each, names in zip(declarations, declared)]


def lettered(words: Sequence[str], present: set[str], letters: Sequence[str]) -> dict[str, str]:
    """Letters for as many of the first words as can have one. A word that is a letter gives that up only if it does."""
    for count in range(len(words), 0, -1):
        free = [letter for letter in letters if letter not in present or letter in words[:count]]
        if len(free) >= count:
            return dict(zip(words[:count], free))
    return {}


def with_short_class_names(
    tokens: Sequence[str], macros: Mapping[str, set[str]], outside: set[str], letters: Sequence[str]
) -> list[str]:
    """No name changes that one of the `macros` could mean, nor a member that is known `outside`."""
    renamed = list(tokens)
    declarations = list(outermost(declarations_in(tokens)))
    for owner, members in zip(declarations, own_members(tokens, declarations)):
        own = tokens[owner.places.start : owner.places.stop]
        if not EXPOSING.isdisjoint(own):
            continue
        members -= outside
        fixed = hidden_in(own, macros)
        # After an arrow stands a member or a return type, and only for a member is it known which.
        fixed |= {after for token, after in zip(own, own[1:]) if token == "->"} - members
        counts = Counter(own)
        words = [*parameters(own), *(word for word, _ in counts.most_common() if word in members)]
        words = [word for word in words if word not in fixed]
        short = lettered(words, fixed.union(own), letters)
        for at in owner.places:
            if tokens[at] in short and (tokens[at] in members or not is_qualified(tokens, at)):
                renamed[at] = short[tokens[at]]
    return renamed
