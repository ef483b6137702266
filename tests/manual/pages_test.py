"""The manual's code is compiled, its links resolve, and the README leads to every page."""

import re
import unittest
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def cpp_blocks(text: str) -> list[str]:
    return [block[3] for block in FENCE.finditer(text) if block[2].lower() in ("cpp", "c++")]


def is_built(code: str, text: str) -> bool:
    """Whether ../manual.cmake makes a program of this block of the page."""
    return "int main(" in code and "ramify/mpi" not in code and "`" not in code and f"```cpp\n{code}```" in text


def bare_lines(code: str) -> str:
    """Without indentation, blank lines and comments, but for those that promise an output."""
    lines = (" ".join(re.sub(r"//(?! prints:).*", "", line).split()) for line in code.splitlines())
    return "\n" + "".join(line + "\n" for line in lines if line)


def strays(excerpt: str, sources: str) -> list[str]:
    """The runs of lines that stand in no source."""
    runs = re.split(r"\n *(?:// \.\.\.[^\n]*)?\n", excerpt)
    return [run for run in runs if bare_lines(run) not in sources]


def anchors(text: str) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text), re.MULTILINE)
    titles = (re.sub(r"\]\([^)]*\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def local_links(text: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    return [link for link in re.findall(r"\]\(([^) ]+)\)", prose) if "://" not in link]


def target_of(page: Path, link: str) -> Path:
    name = unquote(link.partition("#")[0])
    return (page.parent / name).resolve() if name else page


def resolves(page: Path, link: str) -> bool:
    target, anchor = target_of(page, link), link.partition("#")[2]
    if not target.exists() or not target.is_relative_to(ROOT):
        return False
    return not anchor or (target.suffix == ".md" and anchor in anchors(read(target)))


class Pages(unittest.TestCase):
    def expect_none(self, faults: list[tuple[Path, str]]) -> None:
        if faults:
            self.fail("".join(f"\n{page.relative_to(ROOT)}: {fault}" for page, fault in faults))

    def test_code_is_a_program_or_an_excerpt(self) -> None:
        folders = ("include", "examples", "tests", "bench", "docs")
        files = [file for folder in folders for file in (ROOT / folder).rglob("*.[ch]pp")]
        blocks = [(page, code, is_built(code, read(page))) for page in PAGES for code in cpp_blocks(read(page))]
        compiled = [read(file) for file in files if "compile_errors" not in file.parts]
        sources = "".join(map(bare_lines, compiled + [code for _, code, built in blocks if built]))
        self.expect_none([(page, "\n" + run) for page, code, _ in blocks for run in strays(code, sources)])

    def test_links_resolve(self) -> None:
        self.expect_none([(page, to) for page in PAGES for to in local_links(read(page)) if not resolves(page, to)])

    def test_every_page_is_within_two_links_of_the_readme(self) -> None:
        reached = {PAGES[0]}
        for _ in range(2):
            reached |= {target_of(page, to) for page in PAGES if page in reached for to in local_links(read(page))}
        self.expect_none([(page, "nothing leads here") for page in PAGES if page not in reached])

    def test_faults_are_noticed(self) -> None:
        source = bare_lines("a();  // why\nb();\nc();  // prints: 1\n")
        self.assertEqual(strays("  a();\n// ...\nc();  // prints: 1\n", source), [])
        self.assertEqual(len(strays("a();\nc();  // prints: 1\n", source)), 1)
        self.assertEqual(len(strays("c();  // prints: 2\n", source)), 1)
        self.assertTrue(resolves(PAGES[0], "#ramify"))
        self.assertFalse(resolves(PAGES[0], "#no-such-heading"))
        self.assertFalse(resolves(PAGES[0], "docs/no-such-page.md"))


if __name__ == "__main__":
    unittest.main()
