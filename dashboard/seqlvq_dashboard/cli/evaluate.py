"""Trains several times, and scores each run on rows that it never saw. Splits are stratified, and
identical sequences stay on one side unless a note says otherwise. The spread is the standard
deviation over the runs.

examples:
  seqlvq evaluate mine.csv --folds 10
  seqlvq evaluate digits --repeats 5 --test-size 0.5 --rule fixed
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

import seqlvq

from . import figures, many_runs, outputs, settings
from .terminal import Report

USAGE = "DATA... [options]"
FOLDS = 5


def add_arguments(parser: ArgumentParser) -> None:
    most = seqlvq.limits.SWEEP_RUNS
    split = parser.add_mutually_exclusive_group().add_argument
    split(
        "--folds",
        type=settings.whole_number(2, most),
        metavar="N",
        help=f"Cross-validate with this many folds. (default: {FOLDS})",
    )
    split("--test-size", type=float, metavar="SHARE", help="Or hold out this share, as in 0.3.")
    parser.add_argument(
        "--repeats",
        type=settings.whole_number(1, most),
        metavar="N",
        help=f"Split anew this many times. (default: 1 with folds, {FOLDS} with --test-size)",
    )
    figures.add_argument(parser, "The scores")
    many_runs.add_arguments(parser, "Each run's scores")


def run(args: Namespace) -> None:
    report, kernel = Report(args.json), settings.kernel(args)
    data, chosen, epochs = many_runs.prepare(args, report, args.figure)
    with many_runs.running(args, report) as options:
        splits = _splits(args, data, chosen.seed, report)
        scores = seqlvq.evaluate(splits, chosen, epochs, kernel=kernel, **options)
    runs = {
        "run": list(range(1, len(splits) + 1)),
        "accuracy": scores.last("accuracy").tolist(),
        "balanced_accuracy": scores.last("balanced_accuracy").tolist(),
        "majority_rate": scores.majority_rate.tolist(),
    }
    report.add(scores=scores.summary(), runs=runs)
    report.table(scores.HEADINGS, scores.cells())
    if args.output:
        outputs.write("scores", args.output, seqlvq.export.table_csv(runs, data.simulated), report)
    if args.figure:
        figure = seqlvq.plot.comparison({args.kernel or f"{chosen.rule} rule": scores}, data=data)
        figures.write(figure, args.figure, report)
    report.show()


def _splits(args: Namespace, data: seqlvq.Dataset, seed: int, report: Report) -> list[Any]:
    if args.test_size is not None:
        seeds = range(seed, seed + (args.repeats or FOLDS))
        report.add(f"Splits: {len(seeds)}, each with {args.test_size:.0%} held out")
        return [data.split(args.test_size, own) for own in seeds]
    folds, repeats = args.folds or FOLDS, args.repeats or 1
    seqlvq.limits.check(folds * repeats, seqlvq.limits.SWEEP_RUNS, "runs", "Repeat less often.")
    report.add(f"Cross-validation: {folds} folds" + (f", {repeats} times" if repeats > 1 else ""))
    return [split for own in range(seed, seed + repeats) for split in data.folds(folds, own)]
