"""Tests report.py on a made-up benchmark program."""

import contextlib
import io
import json
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import report

PAGE = """Prose.
<!-- chart speed: one/ two/ | ratio = Time & more -->
<!-- end -->
<!-- table one/ two/ | ratio = time ratio -->
stale
<!-- end -->
More prose.
"""

PROGRAM = """#!{python}
import sys
if sys.argv[1] == "--benchmark_list_tests=true":
    print({names!r})
else:
    open(sys.argv[-2].partition("=")[2], "w").write({output!r})
"""

Fields = dict[str, object]


class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.docs = Path(folder.name)
        (self.docs / "benchmarks.md").write_text(PAGE, encoding="utf-8")

    def run_bench(self, program: str, runs: dict[str, Fields], also_has: str = "", status: int = 0) -> str:
        """Reports on a program that gives these runs, and returns the page."""
        usual = {"run_type": "iteration", "iterations": 1}
        benchmarks = [usual | {"run_name": name, "label": name} | fields for name, fields in runs.items()]
        output = json.dumps({"context": {"num_cpus": 2}, "benchmarks": benchmarks})
        path = self.docs / f"{program}_bench"
        path.write_text(PROGRAM.format(python=sys.executable, names="\n".join([*runs, also_has]), output=output))
        path.chmod(0o700)
        self.assertEqual(report.main([str(path)], self.docs), status)
        return (self.docs / "benchmarks.md").read_text(encoding="utf-8")

    def test_aims_are_met_or_missed(self) -> None:
        runs: dict[str, Fields] = {
            "fast": {"ratio": 1.5, "ratio<=": 1.5},
            "near": {"ratio": 1.5004, "ratio<=": 1.5},
            "weak": {"ratio": 1, "gain": 1.6, "gain>=": 1.7},
            "lost": {"ratio<=": 2},
        }
        page = self.run_bench("one", runs)
        self.assertIn("| fast | 1.5 (≤ 1.5) |  | yes |", page)
        self.assertIn("| near | **1.5004** (≤ 1.5) |  | **no** |", page)
        self.assertIn("| weak | 1 | **1.6** (≥ 1.7) | **no** |", page)
        self.assertIn("| lost |  |  | **no** |", page)
        self.assertTrue(page.startswith("Prose.\n") and page.endswith("More prose.\n") and "stale" not in page)

    def test_a_run_changes_only_its_own_rows(self) -> None:
        self.run_bench("one", {"kept": {"ratio": 1}, "again": {"ratio": 2}, "gone": {"ratio": 3}})
        self.run_bench("two", {"other": {"ratio": 4}})
        page = self.run_bench("one", {"again": {"ratio": 5}}, also_has="kept")
        for row in ("| kept | 1 |", "| again | 5 |", "| other | 4 |"):
            self.assertIn(row, page)
        self.assertNotIn("gone", page)

    def test_missing_data_keeps_a_row_but_a_failure_replaces_it(self) -> None:
        self.run_bench("one", {"a": {"ratio": 7}})
        self.assertIn("| a | 7 |", self.run_bench("one", {"a": {"error_message": "needs data"}}))
        page = self.run_bench("one", {"a": {"error_message": "wrong"}}, status=1)
        self.assertIn("| a |  | **failed**: wrong |", page)

    def test_text_stays_text(self) -> None:
        label = "<b>|*&"
        self.assertIn(r"| &lt;b&gt;\|\*&amp; |", self.run_bench("one", {"a": {"label": label, "ratio": 1}}))
        self.assertIn(label, ElementTree.parse(self.docs / "benchmarks/speed.svg").getroot().itertext())

    def test_rows_that_the_page_does_not_ask_for_are_only_printed(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            page = self.run_bench("three", {"a": {"bytes_sent": 12345.6}})
        self.assertIn("| work | bytes sent |\n| --- | --: |\n| a | 12,346 |", printed.getvalue())
        self.assertNotIn("12,346", page)


if __name__ == "__main__":
    unittest.main(buffer=True)
