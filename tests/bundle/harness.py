"""Runs the bundler as a user does, and the compiler as a judge does."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUNDLER = [sys.executable, "-B", str(ROOT / "tools/bundle")]


class Case(unittest.TestCase):
    """Each test has a folder of its own, in which `judge/` makes every header of Boost and ramify an error."""

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp()) / "work"
        self.addCleanup(shutil.rmtree, self.folder.parent)
        ours = [path.relative_to(ROOT / "include") for path in (ROOT / "include").rglob("*.hpp")]
        boost = ["config", "version", "unordered/unordered_flat_map", "unordered/unordered_flat_set"]
        for name in [*ours, *(f"boost/{name}.hpp" for name in boost)]:
            self.write(f"judge/{name}", "#error the judge has no such header\n")

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def attempt(self, *command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [os.fspath(word) for word in command],
            cwd=self.folder,
            input=given,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def output_of(self, *command: str | Path, given: str = "") -> str:
        finished = self.attempt(*command, given=given)
        self.assertEqual(finished.returncode, 0, finished.stderr[:4000])
        return finished.stdout

    def bundle(self, *arguments: str | Path) -> str:
        return self.output_of(*BUNDLER, *arguments)

    def judge(self, text: str, *flags: str, compiler: str = "g++") -> Path:
        """Compiles the text alone, and returns the program."""
        if not shutil.which(compiler):
            self.skipTest(f"there is no {compiler}")
        source = self.write("judge/entry.cpp", text)
        self.output_of(compiler, "-std=c++20", "-Ijudge", *flags, source, "-o", "judge/entry")
        return self.folder / "judge/entry"
