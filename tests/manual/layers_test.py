"""Includes point one way, as docs/architecture.md draws them."""

import re
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "include"

# What each layer uses directly. It may also include what those use.
USES: dict[str, set[str]] = {
    "platform": set(),
    "reflect": {"platform"},
    "vocabulary": {"reflect"},
    "containers": {"vocabulary"},
    "model": {"containers"},
    "store": {"model"},
    "run": {"model"},
    "engines": {"store", "run"},
    "threads": {"engines"},
    "checkpoint": {"engines"},
    "search": {"threads", "checkpoint"},
    "inspect": {"search"},
    "mpi": {"search"},
    "ramify.hpp": {"inspect"},
}


def layer(header: str) -> str:
    parts = header.split("/")
    name = parts[2] if parts[1] == "detail" else parts[1]
    if name == "error.hpp":
        return "platform"
    return "vocabulary" if len(parts) == 2 and name not in USES else name


def reach(name: str) -> set[str]:
    return {name}.union(*map(reach, USES[name]))


def includes(file: Path) -> list[str]:
    return re.findall(r'^ *# *include [<"]([^>"]*)', file.read_text(encoding="utf-8"), re.MULTILINE)


HEADERS = {file.relative_to(LIBRARY).as_posix(): includes(file) for file in sorted(LIBRARY.rglob("*.hpp"))}
EDGES = [(header, other) for header, others in HEADERS.items() for other in others if other in HEADERS]


class Layers(unittest.TestCase):
    maxDiff = None

    def test_no_header_includes_a_higher_layer(self) -> None:
        self.assertEqual([(a, b) for a, b in EDGES if layer(b) not in reach(layer(a))], [])

    def test_headers_are_named_from_the_top(self) -> None:
        """A relative include would escape the other checks."""
        quoted = [name for name in HEADERS if '#include "' in (LIBRARY / name).read_text(encoding="utf-8")]
        self.assertEqual(quoted, [])

    def test_engines_and_stores_stand_alone(self) -> None:
        """They grant no friendship to another layer, and do not speak of what is built on them."""
        foreign = re.compile(r"friend struct|\bMPI\b|std::thread|archive")
        texts = {h: (LIBRARY / h).read_text(encoding="utf-8") for h in HEADERS if layer(h) in {"engines", "store"}}
        self.assertEqual([header for header, text in texts.items() if foreign.search(text)], [])

    def test_there_is_no_cycle(self) -> None:
        TopologicalSorter(HEADERS).prepare()  # raises CycleError

    def test_ramify_hpp_has_every_driver(self) -> None:
        self.assertEqual([h for h in HEADERS if layer(h) == "search" and h not in HEADERS["ramify/ramify.hpp"]], [])

    def test_examples_use_the_public_interface(self) -> None:
        private = re.compile(r"ramify[\w/:]*(/|::)detail\b")
        files = sorted((ROOT / "examples").rglob("*.[ch]pp"))
        self.assertEqual([str(file) for file in files if private.search(file.read_text(encoding="utf-8"))], [])


if __name__ == "__main__":
    unittest.main()
