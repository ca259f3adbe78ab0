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

from . import cluster, evaluate, figures, inputs, outputs, settings, terminal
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
    add(
        "--test-size",
        type=float,
        metavar="SHARE",
        help="Leave out the rows that `train` holds out with this --test-size and --seed.",
    )
    add("-o", "--output", type=outputs.path, metavar="FILE", help="The ranking, as CSV.")
    figures.add_argument(parser, "The ranking")
    evaluate.add_shared_arguments(parser)


def run(args: Namespace) -> None:
    report, grid = Report(args.json), _grid(args.grid)
    data, chosen, epochs = evaluate.prepare(args, report)
    if args.test_size is not None:
        with inputs.noting(report):
            data, test = data.split(args.test_size, chosen.seed)
        report.add(f"Left out {len(test):,} test sequences.")
    kernel = settings.kernel(args)
    with inputs.noting(report), cluster.backend(args), terminal.progress("Runs") as update:
        ranked = seqlvq.sweep(
            data, grid, chosen, epochs, args.seeds, kernel=kernel, n_jobs=args.jobs, progress=update
        )

    rows = [candidate.values | candidate.validation.summary() for candidate in ranked]
    report.add(f"Validation seeds: {args.seeds}", candidates=rows, best=ranked[0].values)
    report.table(
        [*grid, *evaluate.HEADINGS],
        *(
            [
                *(str(value).lower() for value in one.values.values()),
                *evaluate.cells(one.validation),
            ]
            for one in ranked
        ),
    )
    report.add(f"Best: {settings.as_flags(ranked[0].values)}")
    if args.output:
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        outputs.write(
            "ranking", args.output, seqlvq.export.table_csv(columns, data.simulated), report
        )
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
