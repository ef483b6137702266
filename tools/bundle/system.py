"""What the compiler's own headers hold. The compiler is $CXX, or else the first one found."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from typing import NamedTuple

from source import BundleError

LITERAL = re.compile(r"""(?<!\w)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)')""")


class Names(NamedTuple):
    words: set[str]  # every name, macros included
    macros: set[str]
    function_macros: set[str]
    is_complete: bool  # whether the compiler had every header


def compile_text(text: str, *options: str) -> subprocess.CompletedProcess[str]:
    compiler = shlex.split(os.environ.get("CXX", "")) or [shutil.which("g++") or shutil.which("clang++") or "c++"]
    command = [*compiler, "-std=c++20", *options, "-x", "c++", "-"]
    english = {**os.environ, "LC_ALL": "C"}
    try:
        return subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", errors="replace", env=english, check=False
        )
    except OSError as error:
        raise BundleError(f"cannot run {command[0]}: {error.strerror}; set CXX to a C++20 compiler") from error


def preprocess(text: str) -> subprocess.CompletedProcess[str]:
    return compile_text(text, "-E", "-P", "-dD")


def check_with_gcc(text: str, *options: str) -> str | None:
    """The warnings, or None if there is an error or the compiler is another."""
    only_gcc = "#ifdef __clang__\n#error\n#endif\n"
    done = compile_text(only_gcc + text, "-fsyntax-only", "-fno-diagnostics-show-caret", *options)
    return done.stderr if done.returncode == 0 else None


def if_present(header: str) -> str:
    return f"#if __has_include({header})\n#include {header}\n#else\nit_is_missing\n#endif\n"


def has_header(name: str) -> bool:
    return "it_is_there" in preprocess(f"#if __has_include(<{name}>)\nit_is_there\n#endif\n").stdout


def names_in(prelude: str, headers: Iterable[str]) -> Names:
    """The names in the library's `prelude` of includes and in the user's `headers`."""
    found = preprocess(prelude + "".join(map(if_present, headers)))
    # One of the user's may be meant for another platform and complain. The preprocessor goes on all the same.
    if found.returncode != 0 and (alone := preprocess(prelude)).returncode != 0:
        raise BundleError(f"the compiler cannot read the standard headers:\n{alone.stderr.strip()}")
    macros = re.findall(r"^#define (\w+)(\(?)", found.stdout, re.MULTILINE)
    return Names(
        set(re.findall(r"\w+", LITERAL.sub(" ", found.stdout))),
        {name for name, _ in macros},
        {name for name, bracket in macros if bracket},
        found.returncode == 0 and "it_is_missing" not in found.stdout,
    )
