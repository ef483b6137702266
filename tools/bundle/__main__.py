"""Writes a program and the headers that it uses as one source file, for a contest judge."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from bundle import INCLUDE, Bundle
from source import BundleError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bundle", description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE.cpp")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="instead of standard output")
    parser.add_argument(
        "-I", dest="folders", type=Path, action="append", default=[], metavar="FOLDER", help="more of your headers"
    )
    parser.add_argument("--limit", type=int, default=100_000, metavar="N", help="the judge's, in bytes (100000)")
    parser.add_argument("--list", action="store_true", help="only name the library's headers that would go in")
    arguments = parser.parse_args()
    if arguments.limit < 1:
        parser.error("--limit must be positive")
    for folder in arguments.folders:
        if not os.path.isdir(folder):
            parser.error(f"-I {folder}: there is no such folder")
    return arguments


def write(data: bytes, output: Path | None, inputs: set[Path]) -> None:
    name = output or "standard output"
    try:
        if output is None or output.exists():
            target = output.stat() if output else os.fstat(sys.stdout.fileno())
            if any(path.is_file() and os.path.samestat(target, path.stat()) for path in inputs):
                raise BundleError(f"{name}: this is one of the inputs, and will not be overwritten")
        with open(output or sys.stdout.fileno(), "wb", closefd=output is not None) as file:
            file.write(data)
    except OSError as error:
        raise BundleError(f"{name}: {error.strerror}") from error


def main() -> int:
    arguments = parse_arguments()
    try:
        made = Bundle(arguments.file, arguments.folders)
        data = b"" if arguments.list else made.text(arguments.limit).encode()
        for warning in made.program.warnings:
            print(warning, file=sys.stderr)
        if arguments.list:
            print(*made.headers, sep="\n")
            return 0
        write(data, arguments.output, {*made.program.files, *INCLUDE.rglob("*.hpp")})
    except BundleError as error:
        print(error, file=sys.stderr)
        return 2
    over = len(data) > arguments.limit
    verdict = f": over the limit of {arguments.limit:,}" if over else ""
    print(f"{len(data):,} bytes, with {len(made.headers)} of the library's headers{verdict}", file=sys.stderr)
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main())
