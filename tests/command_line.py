"""Running `seqlvq` commands in tests."""

import csv
import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from seqlvq_dashboard.cli import main

EXAMPLES = Path(__file__).parents[1] / "assets" / "examples"
MOTIFS = EXAMPLES / "simulated-motifs.csv"
SEQLVQ = str(Path(sys.executable).with_name("seqlvq"))


def invoke(*words, terminal=False):
    """Run a command in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    out.isatty = lambda: terminal
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code or 0
    out.flush()
    return SimpleNamespace(status=status, out=out.buffer.getvalue().decode(), err=err.getvalue())


def result(*words):
    """What a command that must succeed prints with --json."""
    done = invoke(*words, "--json")
    assert done.status == 0, done.err
    return json.loads(done.out)


def refusal(*words):
    """The one line with which a command must fail."""
    done = invoke(*words)
    lines = [line for line in done.err.splitlines() if not line.startswith("Note: ")]
    assert done.status in (1, 2)
    assert done.out == ""
    assert len(lines) == 1, done.err
    assert lines[0].startswith("Error: ")
    return lines[0]


def write(name, *rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return name


def table(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
