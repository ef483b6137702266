"""Turns the library's lines into the shortest text that means the same beside the user's program."""

from __future__ import annotations

import copy
import string
from collections import Counter
from collections.abc import Container, Sequence

import macros
import own_headers
import system
from abbreviate import Phrase, Text, abbreviate
from layout import Compact, directive_text, join, page
from needless import without_needless_tokens
from rename import fixed_names, fresh_names, rename, with_names
from source import Line, is_word, words_of
from unused import without_unused

BEGIN, END = "\0begin\n", "\0end\n"  # They mark the library among the tokens.
LOCALS = 12  # letters for local names; the others are worth more as macros
CAPITALS = 6  # likewise for the names within a class
STANDARD_LETTERS = set("abdehikmnpstyI")  # names in the standard library, of which a judge's headers may show more
PUBLIC_LETTERS = {"e"}  # A using-directive can bring std::numbers::e into view.


def ignore(*warnings: str) -> str:
    return "".join(f'#pragma GCC diagnostic ignored "-W{name}"\n' for name in warnings)


def add_definition(text: Text, line: Line) -> None:
    """Adds a macro with arguments so that its body can use ours. A parameter must stay where it is."""
    body = line.tokens.index(")") + 1
    text.add(f"#define {join(line.tokens[2:body])} ", frozen=True)
    parameters = {"#", "__VA_ARGS__", *macros.parameters([line])}
    for token in line.tokens[body:]:
        text.add(token, frozen=token in parameters)
    text.add("\n", frozen=True)


def define(defined: dict[str, Phrase]) -> str:
    return "".join(f"#define {name} {join(phrase)}\n" for name, phrase in defined.items())


class Packer:
    def __init__(self, library: Sequence[Line], program: Sequence[Line], installed: system.Names, prelude: str) -> None:
        self._program, self._installed, self._prelude = program, installed, prelude
        self._theirs = words_of(program) | macros.pasted(program, words_of(library))
        self._taken = words_of(library) | self._theirs | installed.words
        library = without_unused(library, self._theirs, installed.words)
        library = without_needless_tokens(library, {line.tokens[2] for line in macros.definitions(library)})
        in_directives = words_of(line for line in program if line.directive is not None)
        self._free = [each for each in string.ascii_letters if each not in in_directives | installed.macros]
        outside = self._theirs | installed.words
        # A capital that only the program has could be a -D option. Those that the library has already cost nothing.
        ours = words_of(library)
        capitals = [each for each in self._free if each.isupper() and (each in ours or each not in self._theirs)]
        capitals.sort(key=lambda each: each not in ours)
        self._library = rename(library, outside, fresh_names(self._taken), self._free[:LOCALS] + capitals[:CAPITALS])
        self._taken |= words_of(self._library)

    def alone(self) -> str:
        """The library, whose macros end with it."""
        text = Text()
        self._add_library(text, self._library)
        defined, tokens = abbreviate(text, fresh_names(self._taken))
        return self._block(tokens, defined)

    def renaming(self, program: Sequence[Line], lines: Sequence[Compact], readable: Container[int]) -> Packer:
        """A packer for this form of the program, in which what only its headers speak of gets short names too."""
        spelled = words_of(line for at, line in enumerate(program) if at in readable or lines[at].is_rigid)
        fixed = spelled | fixed_names(program) | fixed_names(self._library) | self._installed.words
        fixed |= macros.pasted(self._library, words_of(program))
        words = own_headers.renamable(program, fixed)
        short = dict(zip(words, fresh_names(self._taken)))
        # The library's small letters are its locals, which hide such a name only where it is not wanted.
        shared = words_of(self._library) | words_of(macros.definitions(program))
        letters = [each for each in self._free[:LOCALS] if each not in self._theirs | PUBLIC_LETTERS]
        short.update(zip((word for word in words if word not in shared), letters))
        other = copy.copy(self)
        other._program, other._library = with_names(program, short), with_names(self._library, short)
        other._taken = self._taken | set(short.values())
        return other

    def with_program(self, lines: Sequence[Compact], readable: Container[int], place: int) -> str:
        """The whole program, with the library before the line at `place`, and one set of macros for both."""
        text = Text()
        for at in range(len(lines) + 1):
            if at == place:
                text.add(BEGIN, frozen=True)
                self._add_library(text, self._library)
                text.add(END, frozen=True)
            if at < len(lines):
                self._add_line(text, self._program[at], lines[at], at in readable)

        # The commonest macros get the letters that nobody uses. Those of the program are free only within the library.
        unused = sorted(set(self._free) - self._taken - STANDARD_LETTERS)
        defined, tokens = abbreviate(text, fresh_names(self._taken), unused, thorough=True)

        begin, end = tokens.index(BEGIN), tokens.index(END)
        block = self._block(tokens[begin + 1 : end], {}, unused)
        top = ignore("misleading-indentation") + define(defined)
        return top + page(tokens[:begin]) + block + page(tokens[end + 1 :])

    @staticmethod
    def _add_line(text: Text, line: Line, short: Compact, is_readable: bool) -> None:
        if is_readable or short.is_rigid:
            text.add(line.text if is_readable else short.text, frozen=True)
        else:
            for token in line.tokens:
                text.add(token)

    def _add_library(self, text: Text, library: Sequence[Line]) -> None:
        """A directive becomes one frozen token, unless it defines a macro that is gone before ours are."""
        first = len(text.tokens)
        temporary = macros.temporary(library) & macros.with_arguments(library)
        for line in library:
            if line.directive == "define" and line.tokens[2] in temporary and "##" not in line.tokens:
                add_definition(text, line)
                continue
            for token in line.tokens if line.directive is None else [directive_text(line)]:
                text.add(token, frozen=line.directive is not None)
        # A macro finds its arguments before it expands them, and may quote them. Reserved names may be macros.
        opaque = macros.literal(self._library) | self._installed.function_macros | macros.with_arguments(self._program)
        opaque |= {word for word in words_of(self._library) if word.startswith("_")}
        for call in macros.calls(text.tokens, opaque | macros.with_arguments(self._library)):
            for at in call if call[0] >= first else ():
                text.frozen[at] |= text.tokens[call[0]] in opaque or text.tokens[at] in ("(", ",", ")")

    def _letters(self, tokens: Sequence[str], in_use: Sequence[str]) -> dict[str, str]:
        """A letter for each of the commonest words. Any that the library has no use for is free while it lasts."""
        free = set(self._free) - words_of(self._library) - set(in_use)
        quoted = {tokens[at] for call in macros.calls(tokens, macros.literal(self._library)) for at in call}
        quoted |= self._installed.function_macros | macros.with_arguments([*self._library, *self._program])
        quoted |= macros.parameters(self._library)
        common = [word for word, _ in Counter(tokens).most_common() if len(word) == 2 and is_word(word)]
        return dict(zip((word for word in common if word not in quoted), sorted(free)))

    def _block(self, tokens: Sequence[str], defined: dict[str, Phrase], letters_in_use: Sequence[str] = ()) -> str:
        if not self._library:
            return ""
        letters = self._letters(tokens, letters_in_use)
        defined = {**defined, **{letter: (word,) for word, letter in letters.items()}}
        borrowed = sorted(self._theirs.intersection(letters.values()))  # Each could be a -D option.
        parts = [
            "#ifndef RAMIFY_BUNDLED\n#define RAMIFY_BUNDLED\n",
            self._prelude,
            "#pragma GCC diagnostic push\n",
            ignore("misleading-indentation", "shadow", "empty-body"),
            ignore("unused", "unused-parameter", "unused-variable", "unused-local-typedefs"),
            *(f'#pragma push_macro("{name}")\n#undef {name}\n' for name in borrowed),
            define(defined),
            page(letters.get(token, token) for token in tokens),
            *(f'#pragma pop_macro("{name}")\n' if name in borrowed else f"#undef {name}\n" for name in defined),
            "#pragma GCC diagnostic pop\n#endif  // The end of ramify.\n",
        ]
        return "".join(parts)
