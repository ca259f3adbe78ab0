"""Prints CSV with one row for each row of DATA, in order: its id, the predicted label, the margin
(from 0, a tie, to 1), the number of symbols unseen in training and any known label.
Files are read the way that training read its own.

examples:
  seqlvq predict mine.seqlvq new.fasta
  seqlvq predict mine.seqlvq new.csv -o predictions.csv
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from statistics import fmean
from typing import Any

import seqlvq

from . import inputs, outputs, settings, terminal
from .terminal import Report

USAGE = "MODEL DATA... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=outputs.path, metavar="MODEL", help="A model file.")
    add("-o", "--output", type=outputs.path, metavar="FILE", help="Write the CSV here.")
    add(
        "--seed",
        type=settings.whole_number(0, seqlvq.limits.SEED),
        default=0,
        metavar="N",
        help="The seed of a built-in set.",
    )
    settings.add_jobs(parser)
    terminal.add_json(parser)
    inputs.add_arguments(parser)


def run(args: Namespace) -> None:
    report = Report(args.json)
    inputs.check_flags(args, args.data)
    outputs.check([args.output], [args.model, *inputs.paths(args.data)])
    model, _, epochs = seqlvq.read_model(args.model)
    trained = model.landmarks
    report.add(
        f"Model: {args.model}, epoch {epochs} on {inputs.title(trained) or 'unnamed data'}",
        model={"data": trained.name, "simulated": trained.simulated, "epochs": epochs},
    )
    data, labels = _rows(args, model, report)
    known = {"unseen_symbols": seqlvq.io.unseen_counts(data, model.symbols, report.note)}
    seqlvq.io.note_unfamiliar(data, model.unfamiliar(data.sequences, args.jobs), report.note)
    known |= {"label": labels} if labels else {}

    printing = not (args.output or args.json)
    predicted: list[Any] = []
    texts = []
    with terminal.progress("Rows", shown=not (printing and sys.stdout.isatty())) as update:
        for block in seqlvq.classify(model, data, args.jobs, **known):
            first = not predicted
            predicted += block["predicted"]
            update(len(predicted), len(data))
            if args.json and not args.output:
                report.add_rows("predictions", block)
                continue
            text = seqlvq.export.table_csv(block, data.simulated or trained.simulated)
            text = text if first else text.partition("\n")[2]
            if printing:
                _print(text)
            else:
                texts.append(text)

    if labels:
        _score(labels, predicted, report)
    if args.output:
        outputs.write("predictions", args.output, "".join(texts), report)
    report.show(stdout_taken=printing)


def _rows(args: Namespace, model: seqlvq.Model, report: Report) -> tuple[seqlvq.Dataset, list[Any]]:
    """Every row, and their labels if those are of the model's kind."""
    found = None
    if inputs.is_built_in(args.data):
        data = inputs.built_in(args.data[0], args, args.seed)
        labels = data.labels.tolist()
    else:
        conventions = seqlvq.io.Conventions.from_notes(seqlvq.read_notes(args.model))
        found = conventions.read(args.data, model.landmarks, **inputs.read_options(args))
        data, labels = found.all_rows, found.row_labels
        report.note(*found.notes)
    inputs.describe(data, found, report)
    return data, seqlvq.io.known_labels(labels, model.classes, asked=bool(args.label))


def _score(labels: list[Any], predicted: list[Any], report: Report) -> None:
    pairs = [pair for pair in zip(labels, predicted, strict=True) if None not in pair]
    if not pairs:
        return
    sizes = Counter(label for label, _ in pairs)
    hits = Counter(label for label, guess in pairs if label == guess)
    scores = {
        "rows": len(pairs),
        "accuracy": hits.total() / len(pairs),
        "balanced_accuracy": fmean(hits[label] / size for label, size in sizes.items()),
        "largest_class": max(sizes.values()) / len(pairs),
    }
    line = (
        "Of {rows:,} labelled rows: accuracy {accuracy:.1%}, balanced {balanced_accuracy:.1%}, "
        "largest class {largest_class:.1%}"
    )
    report.add(line.format(**scores), scores=scores)


def _print(text: str) -> None:
    """CSV for a pipe exactly as it is, and for a terminal without control characters."""
    if sys.stdout.isatty():
        print(*map(terminal.plain, text.removesuffix("\r\n").split("\r\n")), sep="\n")
    else:
        sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()
