"""Cross-validates the settings beside fixed costs, the blend, Smith-Waterman's best hit, an n-gram
SVM and the majority class, all on the same folds, and says which differences are clear.

examples:
  seqlvq compare mine.csv
  seqlvq compare peptides.csv --start-costs BLOSUM62 -o comparison.csv
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

import seqlvq

from . import figures, many_runs, settings
from .terminal import Report

USAGE = "DATA... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add, most = parser.add_argument, seqlvq.limits.SWEEP_RUNS
    add(
        "--folds",
        type=settings.whole_number(2, most),
        default=5,
        metavar="N",
        help="Cross-validate with this many folds. (default: %(default)s)",
    )
    add(
        "--repeats",
        type=settings.whole_number(1, most),
        default=3,
        metavar="N",
        help="Deal the folds anew this many times. (default: %(default)s)",
    )
    many_runs.add_test_size(parser)
    figures.add_argument(parser, "The scores")
    many_runs.add_arguments(parser, "The table")


def run(args: Namespace) -> None:
    report, kernel = Report(args.json), settings.kernel(args)
    data, chosen, epochs = many_runs.prepare(args, report, args.figure)
    data = many_runs.without_test_rows(data, args, chosen.seed, report)
    with many_runs.running(args, report) as options:
        found = seqlvq.compare(
            data, chosen, epochs, args.folds, args.repeats, kernel=kernel, **options
        )
    many_runs.describe(found, "learners", report)
    many_runs.write_table(found, "comparison", args, report)
    if args.figure:
        figure = seqlvq.plot.comparison(found)
        figures.write(figure, args.figure, report)
    report.show()
