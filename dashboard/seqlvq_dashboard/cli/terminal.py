"""What the commands print: results on stdout, notes and progress on stderr."""

from __future__ import annotations

import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import seqlvq

from .spelling import worded
from .stopping import stoppable

# Control characters, line separators and the marks that reverse the direction of text.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print the result as one JSON object.")


def plain(text: object) -> str:
    """Text on one line, in which nothing can steer a terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], str(text))


def tell(text: object) -> None:
    with suppress(OSError):  # the terminal may have gone, which must not cost the work
        print(plain(text), file=sys.stderr, flush=True)


class Report:
    """A command's result, gathered both as lines to read and as values for `--json`."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.values: dict[str, Any] = {"notes": []}
        self.lines: list[str] = []
        self.failures: list[str] = []  # which end the command once all else is done

    def note(self, *notes: str) -> None:
        """Say something at once, while there is still time to stop."""
        for note in map(worded, notes):
            self.values["notes"].append(note)
            tell(f"Note: {note}")

    def add(self, *lines: str, **values: Any) -> None:
        self.lines += lines
        self.values |= values

    def table(self, *rows: Sequence[Any]) -> None:
        cells = [list(map(str, row)) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)
        self.add("", *lines, "")

    def add_rows(self, name: str, columns: Mapping[str, Sequence[Any]]) -> None:
        """Named columns for `--json`, as further objects in the list `name`."""
        rows = zip(*columns.values(), strict=True)
        self.values.setdefault(name, []).extend(
            dict(zip(columns, row, strict=True)) for row in rows
        )

    def show(self, stdout_taken: bool = False) -> None:
        if self.as_json:
            print(json.dumps(self.values, allow_nan=False))
        else:
            text = "\n".join(map(plain, self.lines)).strip()
            print(text, file=sys.stderr if stdout_taken else sys.stdout)
        if self.failures:
            raise seqlvq.InputError(" ".join(self.failures))


@contextmanager
def progress(
    title: str, shown: bool = True, stepwise: bool = False
) -> Iterator[Callable[..., None]]:
    """A bar on a terminal, for work that Ctrl-C stops. It gives `update(done, total, status="")`.

    In between, the engine's reports move it. They are of the whole or, if `stepwise`, of one step.
    """
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    bar = bars.Progress(
        bars.TextColumn(title),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TimeRemainingColumn(compact=True),
        bars.TextColumn("left (Ctrl-C stops)"),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (shown and console.is_terminal),
    )
    task = bar.add_task("", total=None)
    start, length = 0.0, 1.0  # of the stretch that the engine reports on

    def move(share: float) -> None:
        check()
        if share > bar.tasks[0].completed:
            bar.update(task, completed=share, total=1.0)

    def update(done: int, total: int, status: str = "") -> None:
        nonlocal start, length
        if stepwise:
            start, length = done / total, 1 / total
        bar.update(task, description=f"{done:,}/{total:,} {status}")
        move(done / total)

    with stoppable() as check, seqlvq.reporting(lambda _, share: move(start + share * length)):
        bar.start()
        try:
            yield update
        finally:
            with suppress(OSError):
                bar.stop()
