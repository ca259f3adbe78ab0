"""The tables, matrices and figures that `train` can write beside the model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import seqlvq

from . import figures, inputs, outputs
from .terminal import Report

DISTANCE_ROWS = 5_000

_FILES = {
    "costs": "The learned cost matrix as CSV.",
    "ncbi": "The same as NCBI scores, for other aligners.",
    "parasail": "The same in whole numbers and with a * row, as parasail needs it.",
    "search": "Whole scores with their gap penalties, to rank hits with any local aligner.",
    "history": "Accuracy and loss of every epoch, as CSV.",
    "distances": "The learned distances among the training sequences, as CSV.",
    "predictions": "The prediction for each training and test row, as CSV.",
    "methods": "A paragraph with the version, data, split, settings and citations.",
    "replay": "An HTML page that plays the run, offline.",
}
_MATRICES = "costs", "ncbi", "parasail", "search"
FIGURES = "costs", "curves", "blend", "kernel-matrix", "map", "confusion"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("further files to write").add_argument
    for name, text in _FILES.items():
        add(f"--{name}", type=outputs.path, metavar="FILE", help=text)
    add(
        "--figure",
        nargs=2,
        action="append",
        default=[],
        metavar=("KIND", "FILE"),
        help=f"A figure as .svg, .pdf, .png or .html: {', '.join(FIGURES)}. May be repeated.",
    )
    add("--costs-of", metavar="LABEL", help="With a matrix per class: this one, not their mean.")


def paths(args: Namespace) -> dict[str, Path]:
    drawn = {f"figure {k}": output for k, (_, output) in enumerate(_figures(args))}
    return _files(args) | drawn


def _files(args: Namespace) -> dict[str, Path]:
    return {name: output for name in _FILES if (output := getattr(args, name))}


def _figures(args: Namespace) -> list[tuple[str, Path]]:
    for kind, name in args.figure:
        if kind not in FIGURES:
            raise seqlvq.InputError(f"--figure draws {', '.join(FIGURES)}; not {kind!r:.40}.")
        seqlvq.plot.file_format(name)
    return [(kind, outputs.path(name)) for kind, name in args.figure]


def check(args: Namespace, train: seqlvq.Dataset, on_kernel: bool, blend: bool) -> None:
    """Refuse now what could not be exported after training."""
    _label(args, train)
    if on_kernel and _writes_costs(args):
        raise seqlvq.InputError("A run on a kernel has no costs or scores to write.")
    kinds = [kind for kind, _ in args.figure]
    if on_kernel and "costs" in kinds:
        raise seqlvq.InputError("A run on a kernel has no costs to draw.")
    if "blend" in kinds and (on_kernel or not blend):
        raise seqlvq.InputError("Only a run with --blend has weights to draw.")
    if "confusion" in kinds:
        seqlvq.layout.check_confusion(len(train.classes))
    for name in ("ncbi", "parasail", "search"):  # these formats cannot hold every symbol
        if getattr(args, name):
            _matrix_text(name, seqlvq.Costs.unit(train.alphabet), train)
    if args.distances:
        advice = "Leave out --distances, or use seqlvq.pairwise_distances."
        seqlvq.limits.check(len(train), DISTANCE_ROWS, "rows of distances", advice)


def write(args: Namespace, run: seqlvq.Run, report: Report) -> None:
    if _writes_costs(args) and run.snapshot.settings.per_class_costs and not args.costs_of:
        report.note("The costs written are the mean of the classes' matrices; see --costs-of.")
    for name, output in _files(args).items():
        outputs.write(name, output, _content(name, args, run), report)
    for kind, output in _figures(args):
        options = {"label": _label(args, run.trainer.train)} if kind == "costs" else {}
        figure = getattr(seqlvq.plot, kind.replace("-", "_"))(run, **options)
        figures.write(figure, output, report, f"{kind} as {output.suffix[1:].upper()}")


def _writes_costs(args: Namespace) -> bool:
    return any(getattr(args, name) for name in _MATRICES)


def _label(args: Namespace, train: seqlvq.Dataset) -> Any:
    labels = {str(label): label for label in train.classes.tolist()}
    if args.costs_of is not None and args.costs_of not in labels:
        raise seqlvq.InputError(f"--costs-of must be one of {seqlvq.listing(labels)}.")
    return labels.get(args.costs_of)


def _credit(sources: list[str]) -> str:
    if not (sources and inputs.is_built_in(sources)):
        return ""
    return seqlvq.data.DATASETS[sources[0].partition(":")[0]].credit


def _content(name: str, args: Namespace, run: seqlvq.Run) -> str | bytes:
    last, train = run.snapshot, run.trainer.train
    if name == "replay":
        return seqlvq.plot.render(seqlvq.plot.replay(run), "html")
    if name == "methods":
        return seqlvq.methods(run, _credit(args.data))
    if name == "history":
        return seqlvq.export.curves_csv(run.curves, train.simulated)
    if name == "predictions":
        return seqlvq.export.table_csv(
            seqlvq.run_predictions(last, args.jobs), last.experiment.simulated
        )
    if name == "distances":
        return seqlvq.export.square_csv(last.distances(train, args.jobs), train)
    return _matrix_text(name, last.class_costs(_label(args, train)), train)


def _matrix_text(name: str, costs: seqlvq.Costs, train: seqlvq.Dataset) -> str:
    writers: dict[str, Callable[[seqlvq.Costs, bool], str]] = {
        "costs": seqlvq.export.costs_csv,
        "ncbi": seqlvq.export.costs_ncbi,
        "parasail": seqlvq.export.costs_parasail,
        "search": partial(seqlvq.export.costs_local, data=train),
    }
    return writers[name](costs, train.simulated)
