"""Searches the few settings that matter within a time budget. It stays with the given settings
unless others clearly win on fresh folds, and says which settings mattered.

examples:
  seqlvq tune mine.csv --test-size 0.3
  seqlvq tune digits --seconds 300 --trials 100 -o effects.csv
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import seqlvq

from . import figures, many_runs, settings
from .terminal import Report

USAGE = "DATA... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--seconds",
        type=float,
        default=45,
        metavar="X",
        help="The time for the search and its confirmation. (default: %(default)s)",
    )
    add(
        "--trials",
        type=settings.whole_number(2, seqlvq.limits.TUNING_TRIALS),
        default=30,
        metavar="N",
        help="Score at most this many candidates. (default: %(default)s)",
    )
    many_runs.add_test_size(parser)
    figures.add_argument(parser, "Each change's gain")
    many_runs.add_arguments(parser, "The effect of each setting")


def run(args: Namespace) -> None:
    report, kernel = Report(args.json), settings.kernel(args)
    data, chosen, epochs = many_runs.prepare(args, report, args.figure)
    data = many_runs.without_test_rows(data, args, chosen.seed, report)
    with many_runs.running(args, report) as options:
        found = seqlvq.tune(
            data, chosen, epochs, args.seconds, trials=args.trials, kernel=kernel, **options
        )
    many_runs.describe(found, "effects", report)
    report.add(changes=found.changes, best=found.best, gain=found.gain and asdict(found.gain))
    report.add(mattered=found.mattered, trials=found.trials, rows=found.rows)
    if found.changes:
        report.add(f"Add to your flags: {settings.as_flags(found.changes)}")
    many_runs.write_table(found, "effects", args, report)
    if args.figure and found.effects:
        figures.write(seqlvq.plot.tuning(found), args.figure, report)
    elif args.figure:
        report.note("No other settings were tried, so there is no figure.")
    report.show()
