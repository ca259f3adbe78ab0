"""Tries every combination of the values, over several seeds. Ranks them on validation data that
is taken from the training data, never on test data.

examples:
  seqlvq sweep mine.csv --try cost-rate=0.05,0.1,0.3 --try prototypes-per-class=1,3
  seqlvq sweep digits --try beta=none,2,10 --scheduler tcp://127.0.0.1:8786
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

import seqlvq

from . import figures, many_runs, settings
from .terminal import Report

USAGE = "DATA... --try SETTING=A,B,... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--try",
        dest="grid",
        action="append",
        required=True,
        metavar="SETTING=A,B,...",
        help="A setting and its values; repeat this for a grid.",
    )
    add(
        "--seeds",
        type=settings.whole_number(1, seqlvq.limits.SWEEP_RUNS),
        default=3,
        metavar="N",
        help="Runs for each combination. (default: %(default)s)",
    )
    many_runs.add_test_size(parser)
    figures.add_argument(parser, "The ranking")
    many_runs.add_arguments(parser, "The ranking")


def run(args: Namespace) -> None:
    report, grid, kernel = Report(args.json), _grid(args.grid), settings.kernel(args)
    data, chosen, epochs = many_runs.prepare(args, report, args.figure)
    data = many_runs.without_test_rows(data, args, chosen.seed, report)
    with many_runs.running(args, report) as options:
        ranked = seqlvq.sweep(data, grid, chosen, epochs, args.seeds, kernel=kernel, **options)
    many_runs.describe(ranked, "candidates", report)
    report.add(f"Best: {settings.as_flags(ranked[0].values)}", best=ranked[0].values)
    many_runs.write_table(ranked, "ranking", args, report)
    if args.figure:
        figures.write(seqlvq.plot.sweep(ranked, data=data), args.figure, report)
    report.show()


def _grid(entries: list[str]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for entry in entries:
        name, _, texts = entry.partition("=")
        if not texts:
            raise seqlvq.InputError(f"--try takes SETTING=A,B,..., not {entry!r:.40}.")
        name = name.strip().replace("-", "_")
        values = [seqlvq.Settings.parse(name, text.strip()) for text in texts.split(",")]
        if name == "start_costs":  # checked above, but reported by name
            values = [text.strip().upper() for text in texts.split(",")]
        grid[name] = list(dict.fromkeys(grid.get(name, []) + values))
    return grid
