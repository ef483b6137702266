"""Includes point one way, as docs/architecture.md draws them."""

import re
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "include"

# What each layer may include besides itself.
BELOW: dict[str, set[str]] = {
    "mpi": {"search", "detail", "vocabulary"},
    "ramify.hpp": {"inspect", "search", "vocabulary"},
    "inspect": {"search", "detail", "vocabulary"},
    "search": {"detail", "vocabulary"},
    "detail": {"vocabulary"},
    "vocabulary": set(),
}

# These look into a user's types and know nothing of searching. They count as vocabulary, and are held to its rule.
TYPE_TOOLS = {f"ramify/detail/{name}.hpp" for name in ("boxed", "hook_detection")}


def layer(header: str) -> str:
    name = header.split("/")[1]
    return name if name in BELOW and header not in TYPE_TOOLS and "/reflect/" not in header else "vocabulary"


def includes(file: Path) -> list[str]:
    return re.findall(r'^ *# *include [<"]([^>"]*)', file.read_text(encoding="utf-8"), re.MULTILINE)


HEADERS = {file.relative_to(LIBRARY).as_posix(): includes(file) for file in sorted(LIBRARY.rglob("*.hpp"))}
EDGES = [(header, other) for header, others in HEADERS.items() for other in others if other in HEADERS]


class Layers(unittest.TestCase):
    maxDiff = None

    def test_no_header_includes_a_higher_layer(self) -> None:
        self.assertEqual([(a, b) for a, b in EDGES if layer(b) not in BELOW[layer(a)] | {layer(a)}], [])

    def test_headers_are_named_from_the_top(self) -> None:
        """A relative include would escape the other checks."""
        quoted = [name for name in HEADERS if '#include "' in (LIBRARY / name).read_text(encoding="utf-8")]
        self.assertEqual(quoted, [])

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
