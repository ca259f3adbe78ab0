"""The tables and matrices that `train` can write beside the model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import seqlvq

from . import outputs
from .terminal import Report

DISTANCE_ROWS = 5_000

_FILES = {
    "costs": "The learned cost matrix as CSV.",
    "ncbi": "The same as NCBI scores, for other aligners.",
    "history": "Accuracy and GLVQ cost of every epoch, as CSV.",
    "distances": "The learned distances among the training sequences, as CSV.",
    "predictions": "The prediction for each training and test row, as CSV.",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("further files to write").add_argument
    for name, text in _FILES.items():
        add(f"--{name}", type=outputs.path, metavar="FILE", help=text)
    add("--costs-of", metavar="LABEL", help="With a matrix per class: this one, not their mean.")


def paths(args: Namespace) -> dict[str, Path]:
    return {name: output for name in _FILES if (output := getattr(args, name))}


def check(args: Namespace, train: seqlvq.Dataset, on_kernel: bool) -> None:
    """Refuse now what could not be exported after training."""
    _label(args, train)
    if on_kernel and (args.costs or args.ncbi):
        raise seqlvq.InputError("A run on a kernel has no costs for --costs or --ncbi.")
    if args.ncbi:
        seqlvq.export.costs_ncbi(seqlvq.Costs.unit(train.alphabet))
    if args.distances:
        advice = "Leave out --distances, or use seqlvq.pairwise_distances."
        seqlvq.limits.check(len(train), DISTANCE_ROWS, "rows of distances", advice)


def write(args: Namespace, run: seqlvq.Run, report: Report) -> None:
    if (args.costs or args.ncbi) and run.snapshot.settings.per_class_costs and not args.costs_of:
        report.note("The costs written are the mean of the classes' matrices; see --costs-of.")
    for name, output in paths(args).items():
        outputs.write(name, output, _text(name, args, run), report)


def _label(args: Namespace, train: seqlvq.Dataset) -> Any:
    labels = {str(label): label for label in train.classes.tolist()}
    if args.costs_of is not None and args.costs_of not in labels:
        raise seqlvq.InputError(f"--costs-of must be one of {seqlvq.listing(labels)}.")
    return labels.get(args.costs_of)


def _text(name: str, args: Namespace, run: seqlvq.Run) -> str:
    last, train = run.snapshot, run.trainer.train
    if name == "history":
        return seqlvq.export.curves_csv(run.curves, train.simulated)
    if name == "predictions":
        return seqlvq.export.table_csv(
            seqlvq.run_predictions(last, args.jobs), last.experiment.simulated
        )
    if name == "distances":
        return seqlvq.export.square_csv(last.distances(train, args.jobs), train)
    write = seqlvq.export.costs_csv if name == "costs" else seqlvq.export.costs_ncbi
    return write(last.class_costs(_label(args, train)), train.simulated)
