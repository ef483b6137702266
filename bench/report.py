"""Runs benchmark programs, and brings the tables and charts of docs/benchmarks.md up to date.

usage: report.py PROGRAM... [--benchmark_OPTION...]

The figures on the page are kept in docs/benchmarks/results.json, so a run changes only its own rows. All new rows are
printed, also those that the page does not ask for.
Between one of these comments and `<!-- end -->` the page is generated; the rest of it is left alone.

    <!-- table cube beam/deadline | ratio, late_ms = ms late -->   rows by how their names start | counters = headings
    <!-- chart NAME: cube tiles | ratio = caption -->              bars for one counter, in docs/benchmarks/NAME.svg
    <!-- machine -->                                               what the figures were measured on

A table that names no counters shows them all. page.hpp is the benchmarks' side of this.
"""

import html
import json
import math
import os
import platform
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
BLOCK = re.compile(r"^(<!-- (table|chart|machine)\b(.*?)-->\n).*?^(<!-- end -->)", re.MULTILINE | re.DOTALL)
AIMS = {"<=": "≤", ">=": "≥"}

# The fields of a run that Google Benchmark itself writes. Other numbers are counters.
NOT_COUNTERS = {
    "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations",
    "real_time", "cpu_time", "error_occurred",
}  # fmt: skip


@dataclass
class Row:
    name: str  # PROGRAM/BENCHMARK
    work: str
    machine: str
    counters: dict[str, float] = field(default_factory=dict)  # with the aims, as "ratio<="
    error: str = ""

    @property
    def program(self) -> str:
        return self.name.partition("/")[0]

    def aims(self, counter: str) -> dict[str, float]:
        return {sign: self.counters[counter + sign] for sign in AIMS if counter + sign in self.counters}

    def meets(self, counter: str) -> bool:
        value = self.counters.get(counter, math.nan)  # what was not measured meets no aim
        return all(value <= aim if sign == "<=" else value >= aim for sign, aim in self.aims(counter).items())

    def aimed(self) -> list[str]:
        return [name[:-2] for name in self.counters if name[-2:] in AIMS]


# Measuring


def describe_machine(context: dict[str, Any]) -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", info.read_text() if info.exists() else "", re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    parts = [model[1] if model else platform.machine(), f"{context['num_cpus']} cores", f"{memory:.0f} GiB"]
    return ", ".join([*parts, platform.system(), context.get("compiler", "compiler unknown").strip()])


def rows_from(program: str, output: dict[str, Any]) -> list[Row]:
    """The rows in Google Benchmark's JSON. Of repetitions, the last counts."""
    machine = describe_machine(output["context"])
    rows = []
    for run in output["benchmarks"]:
        error = run.get("error_message", "")
        if run["run_type"] != "iteration" or error.startswith("needs ") or not (run.get("label") or error):
            continue
        numbers = {name: value for name, value in run.items() if isinstance(value, (int, float))}
        counters = {} if error else {name: value for name, value in numbers.items() if name not in NOT_COUNTERS}
        rows.append(Row(f"{program}/{run['run_name']}", run.get("label", run["run_name"]), machine, counters, error))
    return rows


def merge(old: list[Row], program: str, existing: list[str], new: list[Row]) -> list[Row]:
    """Puts a program's rows in its own order, and drops those of benchmarks that it no longer has."""
    latest = {row.name: row for row in old + new}
    own = [latest[name] for name in (f"{program}/{benchmark}" for benchmark in existing) if name in latest]
    return sorted([row for row in old if row.program != program] + own, key=lambda row: row.program)


def measure(path: Path, options: list[str], old: list[Row]) -> tuple[list[Row], bool]:
    """Runs one program. Returns all the rows, and whether its benchmarks worked."""
    program = path.name.removesuffix("_bench")
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as out:
        subprocess.run([path, *options, f"--benchmark_out={out.name}", "--benchmark_out_format=json"], check=True)
        text = out.read()
    new = rows_from(program, json.loads(text)) if text else []  # empty if the filter matched nothing
    listed = subprocess.run([path, "--benchmark_list_tests=true"], check=True, capture_output=True, text=True)
    return merge(old, program, listed.stdout.splitlines(), new), not any(row.error for row in new)


# Writing


def number(value: float, digits: int = 3) -> str:
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    places = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def markdown(text: str) -> str:
    """Text that stays text in a table's cell."""
    return re.sub(r"[\\`*\[\]|~$]|(?<!\w)_|_(?!\w)", r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))


def cell(row: Row, counter: str) -> str:
    if counter not in row.counters:
        return ""
    value, aims = row.counters[counter], row.aims(counter)
    digits = 3
    while digits < 9 and any(aim != value and number(aim, digits) == number(value, digits) for aim in aims.values()):
        digits += 1  # so that rounding hides no miss
    text = number(value, digits) if row.meets(counter) else f"**{number(value, digits)}**"
    return text + "".join(f" ({AIMS[sign]} {number(aim, digits)})" for sign, aim in aims.items())


def verdict(row: Row) -> str:
    if row.error:
        return f"**failed**: {markdown(row.error)}"
    if not row.aimed():
        return ""
    return "yes" if all(map(row.meets, row.aimed())) else "**no**"


def table(rows: list[Row], headings: dict[str, str]) -> str:
    if not rows:
        return "Not measured yet."
    if not headings:
        headings = {name: name.replace("_", " ") for row in rows for name in row.counters if name[-2:] not in AIMS}
    for row in rows:
        headings = headings | {name: name for name in row.aimed() if name not in headings}  # no aim goes unseen
    lines = [["`NAME`", "work", *headings.values(), "met"], ["---", "---", *["--:"] * len(headings), "---"]]
    for before, row in zip([None, *rows], rows):
        name = "" if before and before.program == row.program else f"`{row.program}`"
        lines.append([name, markdown(row.work), *(cell(row, counter) for counter in headings), verdict(row)])
    first = 0 if len({row.program for row in rows}) > 1 else 1
    last = None if any(map(verdict, rows)) else -1
    return "\n".join("| " + " | ".join(line[first:last]) + " |" for line in lines)


def chart(rows: list[Row], counter: str, caption: str) -> str:
    """One bar a row, with a tick at its aim."""
    ends = [0.0, *(end for row in rows for end in [row.counters[counter], *row.aims(counter).values()])]
    several = len({row.program for row in rows}) > 1
    labels = [f"{row.program}: {row.work}" if several else row.work for row in rows]
    left, span, step, top = 20 + 6.5 * max(map(len, labels)), 340, 20, 36
    width, height = left + span + 110, top + step * len(rows) + 10

    def x(value: float) -> float:
        return round(left + span * (value - min(ends)) / (max(ends) - min(ends) or 1), 1)

    if any(row.aims(counter) for row in rows):
        caption += "; a tick marks the aim"
    shapes = [f'<text x="10" y="20" font-weight="bold">{html.escape(caption)}</text>']
    for index, (row, label) in enumerate(zip(rows, labels)):
        y, value, met = top + step * index, row.counters[counter], row.meets(counter)
        start, end = sorted([x(0), x(value)])
        colour = "#4477aa" if met else "#cc6633"
        shapes += [
            f'<text x="{left - 8}" y="{y + 12}" text-anchor="end">{html.escape(label)}</text>',
            f'<rect x="{start}" y="{y + 2}" width="{max(end - start, 1):.1f}" height="13" fill="{colour}"/>',
            *(f'<path d="M{x(aim)} {y}v17" stroke="#222" stroke-width="2"/>' for aim in row.aims(counter).values()),
            f'<text x="{left + span + 10}" y="{y + 12}">{number(value)}{"" if met else ", missed"}</text>',
        ]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        *shapes,
        "</svg>\n",
    ])  # fmt: skip


def machines(rows: list[Row]) -> str:
    lines = ["| machine | benchmarks |", "| --- | --- |"]
    used = dict.fromkeys(row.machine for row in rows)
    for machine in used:
        programs = dict.fromkeys(f"`{row.program}`" for row in rows if row.machine == machine)
        lines.append(f"| {markdown(machine)} | {', '.join(programs) if len(used) > 1 else 'all'} |")
    return "\n".join(lines)


def choose(rows: list[Row], request: str) -> tuple[list[Row], dict[str, str]]:
    """The rows and the headings that `STARTS | COUNTER = HEADING, ...` asks for."""
    starts, _, columns = request.partition("|")
    pairs = [column.partition("=") for column in columns.split(",") if column.strip()]
    headings = {counter.strip(): heading.strip() or counter.strip() for counter, _, heading in pairs}
    return [row for start in starts.split() for row in rows if row.name.startswith(start)], headings


def on_page(docs: Path, rows: list[Row]) -> list[Row]:
    blocks = BLOCK.findall((docs / "benchmarks.md").read_text(encoding="utf-8"))
    requests = [request.partition(":")[2] if kind == "chart" else request for _, kind, request, _ in blocks]
    return [row for row in rows if any(choose([row], request)[0] for request in requests)]


def write_page(docs: Path, rows: list[Row]) -> None:
    page = docs / "benchmarks.md"
    text = page.read_text(encoding="utf-8")

    def draw(request: str) -> str:
        name, _, request = (part.strip() for part in request.partition(":"))
        chosen, headings = choose(rows, request)
        [(counter, caption)] = headings.items()
        chosen = [row for row in chosen if math.isfinite(row.counters.get(counter, math.nan))]
        if not chosen:
            return ""
        (docs / "benchmarks" / f"{name}.svg").write_text(chart(chosen, counter, caption), encoding="utf-8")
        return f"![{markdown(caption)}](benchmarks/{name}.svg)"

    def fill(block: re.Match[str]) -> str:
        kind, request = block[2], block[3]
        if kind == "table":
            body = table(*choose(rows, request))
        else:
            body = draw(request) if kind == "chart" else machines(rows)
        return f"{block[1]}\n{body}\n\n{block[4]}"

    page.write_text(BLOCK.sub(fill, text), encoding="utf-8")


def main(arguments: list[str], docs: Path = DOCS) -> int:
    options = [word for word in arguments if word.startswith("-")]
    store = docs / "benchmarks" / "results.json"
    store.parent.mkdir(exist_ok=True)
    rows = [Row(**row) for row in json.loads(store.read_text(encoding="utf-8"))] if store.exists() else []
    failed = []
    for program in (word for word in arguments if word not in options):
        before = rows
        try:
            rows, worked = measure(Path(program).absolute(), options, rows)
        except (OSError, subprocess.CalledProcessError) as error:
            print(error, file=sys.stderr)
            worked = False
        if not worked:
            failed.append(program)
        if fresh := [row for row in rows if row not in before]:
            print(f"\n{table(fresh, {})}\n")
        rows = on_page(docs, rows)
        store.write_text("[\n" + ",\n".join(json.dumps(asdict(row)) for row in rows) + "\n]\n", encoding="utf-8")
    write_page(docs, rows)
    for program in failed:
        print(f"{program} failed", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
