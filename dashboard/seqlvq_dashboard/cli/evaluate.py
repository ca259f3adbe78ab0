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

from . import cluster, figures, inputs, outputs, settings, terminal
from .terminal import Report

USAGE = "DATA... [options]"
FOLDS = 5
HEADINGS = "accuracy", "balanced", "majority class"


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
    add = parser.add_argument
    add(
        "--repeats",
        type=settings.whole_number(1, most),
        metavar="N",
        help=f"Split anew this many times. (default: 1 with folds, {FOLDS} with --test-size)",
    )
    add("-o", "--output", type=outputs.path, metavar="FILE", help="Each run's scores, as CSV.")
    figures.add_argument(parser, "The scores")
    add_shared_arguments(parser)


def add_shared_arguments(parser: ArgumentParser) -> None:
    """The flags that `sweep` has too."""
    cluster.add_arguments(parser)
    terminal.add_json(parser)
    inputs.add_arguments(parser)
    settings.add_arguments(parser)


def prepare(args: Namespace, report: Report) -> tuple[seqlvq.Dataset, seqlvq.Settings, int]:
    """The data, settings and epochs that the shared flags ask for, checked and reported."""
    chosen, epochs = settings.chosen(args), settings.epochs(args)
    inputs.check_flags(args, args.data)
    outputs.check([args.output, args.figure], inputs.paths(args.data) + settings.files(args))
    data, found = inputs.labelled(args, chosen.seed, report)
    chosen = settings.with_start_costs(chosen, args, data, report)
    inputs.describe(data, found, report)
    settings.describe(chosen, settings.kernel(args), epochs, report)
    return data, chosen, epochs


def run(args: Namespace) -> None:
    report = Report(args.json)
    data, chosen, epochs = prepare(args, report)
    with inputs.noting(report):
        splits = _splits(args, data, chosen.seed, report)
    with cluster.backend(args), terminal.progress("Runs") as update:
        scores = seqlvq.evaluate(
            splits, chosen, epochs, kernel=settings.kernel(args), n_jobs=args.jobs, progress=update
        )
    runs = {
        "run": list(range(1, len(splits) + 1)),
        "accuracy": scores.accuracy[:, -1].tolist(),
        "balanced_accuracy": scores.balanced_accuracy[:, -1].tolist(),
        "majority_rate": scores.majority_rate.tolist(),
    }
    report.add(scores=scores.summary(), runs=runs)
    report.table(HEADINGS, cells(scores))
    if args.output:
        outputs.write("scores", args.output, seqlvq.export.table_csv(runs, data.simulated), report)
    if args.figure:
        figure = seqlvq.plot.comparison({args.kernel or f"{chosen.rule} rule": scores}, data=data)
        figures.write(figure, args.figure, report)
    report.show()


def cells(scores: seqlvq.Evaluation) -> list[str]:
    """The text under `HEADINGS`. One run has no spread."""
    found, several = scores.summary(), len(scores.accuracy) > 1
    return [
        f"{found[name]:.1%} ± {found[f'{name}_std']:.1%}" if several else f"{found[name]:.1%}"
        for name in ("accuracy", "balanced_accuracy")
    ] + [f"{found['majority_rate']:.1%}"]


def _splits(args: Namespace, data: seqlvq.Dataset, seed: int, report: Report) -> list[Any]:
    if args.test_size is not None:
        seeds = range(seed, seed + (args.repeats or FOLDS))
        report.add(f"Splits: {len(seeds)}, each with {args.test_size:.0%} held out")
        return [data.split(args.test_size, own) for own in seeds]
    folds, repeats = args.folds or FOLDS, args.repeats or 1
    seqlvq.limits.check(folds * repeats, seqlvq.limits.SWEEP_RUNS, "runs", "Repeat less often.")
    report.add(f"Cross-validation: {folds} folds" + (f", {repeats} times" if repeats > 1 else ""))
    return [split for own in range(seed, seed + repeats) for split in data.folds(folds, own)]
