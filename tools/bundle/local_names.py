"""Names the parameters and variables of each of the library's functions a, b, c and so on.

That also makes functions more alike, so more runs of tokens recur and can be abbreviated. Declarations and scopes are
recognised only where they are plain; a name with any use outside of these is left alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from declarations import Declaration, Kind, after_brackets, declarations_in
from source import KEYWORDS, is_word

TYPE_KEYWORDS = ("auto", "bool", "char", "class", "double", "float", "int", "long", "unsigned", "using", "void")
QUALIFIERS = (".", "->", "::")


def is_type(token: str) -> bool:
    is_macro = token.isupper() and len(token) > 1
    return token in TYPE_KEYWORDS or (is_word(token) and token not in KEYWORDS and not is_macro)


def is_qualified(tokens: Sequence[str], at: int) -> bool:
    return tokens[at - 1] in QUALIFIERS or (tokens[at - 1] == "template" and tokens[at - 2] in QUALIFIERS)


def declares(tokens: Sequence[str], at: int, in_head: bool) -> bool:
    """`in_head`: before the function's body or among a lambda's parameters, where a & b can only be a parameter."""
    before, after = tokens[at - 1], tokens[at + 1]
    if before in ("&", "&&", "*", "..."):
        is_plain = tokens[at - 2] in ("auto", "class") or after == "=" or (in_head and after in (",", ")"))
        is_plain = is_plain or (tokens[at - 3] == "const" and after in (",", ")", ":"))
        return is_plain and (is_type(tokens[at - 2]) or tokens[at - 2] in (">", ">>", "&&"))
    if before in (">", ">>"):
        return after == "=" or (in_head and after in (",", ")"))
    return is_type(before) and after in ("=", ",", ")", ";", ":", "{", "(", ">")


def is_binding(tokens: Sequence[str], bracket: int) -> bool:
    """Whether this opens the names of a structured binding."""
    return tokens[bracket] == "[" and tokens[bracket - 1 - (tokens[bracket - 1] in ("&", "&&"))] == "auto"


def opens_parameters(tokens: Sequence[str], bracket: int) -> bool:
    """Whether this opens the parameters of a lambda with a plain capture, or of a requires-expression."""
    is_lambda = tokens[bracket - 1] == "]" and tokens[bracket - 2] in ("[", "&", "=", "this")
    is_requirement = tokens[bracket - 1] == "requires" and tokens[bracket - 2] in ("(", "=", "requires")
    return tokens[bracket] == "(" and (is_lambda or is_requirement)


def end_of_scope(tokens: Sequence[str], at: int, bracket: int | None) -> int:
    """A place that the scope of a name declared `at`, within this bracket, is sure to reach."""
    if bracket is None:
        return at
    end = after_brackets(tokens, bracket)
    if tokens[bracket] != "(":
        return end
    while end < len(tokens) and tokens[end] not in (";", ",", ")", "}", "{"):  # to the loop's or the lambda's body
        end = after_brackets(tokens, end)
    return after_brackets(tokens, end) if tokens[end : end + 1] == ["{"] else end


def local_places(tokens: Sequence[str], name: str) -> dict[str, list[int]]:
    """Where each local name of one function stands."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    reach: dict[str, int] = {}
    doubtful = {name}
    brackets: list[int] = []
    in_head, in_template = True, tokens[0] == "template"
    for at, token in enumerate(tokens[:-1]):
        if token in ("(", "[", "{"):
            brackets.append(at)
            in_head, in_template = in_head and token != "{", False
        elif token in (")", "]", "}"):
            brackets.pop()
        elif token in (":", "=", "requires", "noexcept", "->") and not brackets and not in_template:
            in_head = False
        elif is_word(token) and token not in KEYWORDS:
            if is_qualified(tokens, at):
                continue
            if len(brackets) > 1 and is_binding(tokens, brackets[-1]):
                reach[token] = max(reach.get(token, 0), end_of_scope(tokens, at, brackets[-2]))
            elif declares(tokens, at, in_head or (bool(brackets) and opens_parameters(tokens, brackets[-1]))):
                is_parameter = in_template or (in_head and len(brackets) == 1)
                end = len(tokens) if is_parameter else end_of_scope(tokens, at, brackets[-1] if brackets else None)
                reach[token] = max(reach.get(token, 0), end)
            is_initialised_member = not brackets and tokens[at - 1] in (":", ",") and tokens[at + 1] in ("(", "{")
            is_hidden_type = tokens[at + 1] == "::" and token[0].islower()  # Look-up before :: passes over variables.
            if at >= reach.get(token, 0) or is_initialised_member or is_hidden_type:
                doubtful.add(token)
            places[token].append(at)
    return {word: each for word, each in places.items() if word not in doubtful}


def functions_in(declarations: Iterable[Declaration], tokens: Sequence[str]) -> Iterator[Declaration]:
    for each in declarations:
        yield from functions_in(each.members, tokens)
        own = tokens[each.places.start : each.places.stop]
        has_local_type = not {"struct", "union", "enum"}.isdisjoint(own) or any(
            token == "class" and after in ("{", ":") for token, after in zip(own, own[2:])
        )
        if (each.kind is Kind.FUNCTION or "operator" in own) and not each.members and not has_local_type:
            yield each


def hidden_in(tokens: Sequence[str], macros: Mapping[str, set[str]]) -> set[str]:
    """The words that the `macros` among these tokens bring in."""
    return {word for name in macros.keys() & set(tokens) for word in macros[name]}


def with_short_locals(tokens: Sequence[str], macros: Mapping[str, set[str]], letters: Sequence[str]) -> list[str]:
    renamed = list(tokens)
    for function in functions_in(declarations_in(tokens), tokens):
        first = function.places.start
        own = tokens[first : function.places.stop]
        found = local_places(own, function.name)
        fixed = hidden_in(own, macros)
        words = [word for word in found if word not in fixed and len(word) > 1]
        for word, letter in zip(words, (letter for letter in letters if letter not in own and letter not in fixed)):
            for at in found[word]:
                renamed[first + at] = letter
    return renamed
