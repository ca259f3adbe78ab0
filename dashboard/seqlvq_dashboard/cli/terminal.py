"""What the commands print: results on stdout, notes and progress on stderr."""

from __future__ import annotations

import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

# Control characters, line separators and the marks that reverse the direction of text.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def plain(text: object) -> str:
    """Text on one line, in which nothing can steer a terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], str(text))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def tell(text: object) -> None:
    print(plain(text), file=sys.stderr, flush=True)


class Report:
    """A command's result, gathered both as lines to read and as values for `--json`."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.values: dict[str, Any] = {"notes": []}
        self.lines: list[str] = []

    def note(self, *notes: str) -> None:
        """Say something at once, while there is still time to stop."""
        for note in notes:
            self.values["notes"].append(note)
            tell(f"Note: {note}")

    def add(self, *lines: str, **values: Any) -> None:
        self.lines += lines
        self.values |= values

    def table(self, *rows: Sequence[Any]) -> None:
        cells = [list(map(str, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        self.add("", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells), "")

    def show(self, stdout_taken: bool = False) -> None:
        if self.as_json:
            print(json.dumps(self.values, allow_nan=False))
        else:
            text = "\n".join(map(plain, self.lines)).strip()
            print(text, file=sys.stderr if stdout_taken else sys.stdout)


@contextmanager
def progress(title: str, shown: bool = True) -> Iterator[Callable[..., None]]:
    """A bar on a terminal, moved by calling `update(done, total, status="")`."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    bar = bars.Progress(
        bars.TextColumn(title),
        bars.BarColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (shown and console.is_terminal),
    )
    task = bar.add_task("starting", total=None)

    def update(done: int, total: int, status: str = "") -> None:
        bar.update(task, completed=done, total=total, description=f"{done:,}/{total:,} {status}")

    with bar:
        yield update
