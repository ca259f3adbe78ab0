"""Learns costs and prototypes, and saves the run as a model file.
Ctrl-C stops early and saves the last finished epoch.

examples:
  seqlvq train mine.csv --test-size 0.3 -o mine.seqlvq --costs costs.csv
  seqlvq train chromosomes:a --test chromosomes:b --classes 4,5,6 --teaching
  seqlvq train --resume mine.seqlvq --epochs 50 -o longer.seqlvq
"""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

import seqlvq

from . import exports, inputs, outputs, settings, stopping, terminal
from .spelling import flag
from .terminal import Report

USAGE = "DATA... [options]"
_GOAL = "last_epoch"  # in `Run.notes`, so that a stopped run knows how far it was to go
_FIXED_ON_RESUMING = (
    "test",
    "test_size",
    "baseline",
    *settings.PRESETS,
    "start_costs",
    "gap_penalty",
    "kernel",
)
_SCORES = "accuracy", "balanced_accuracy", "majority_rate"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=outputs.path,
        metavar="FILE",
        help="The model file (default: a new file, named after the data).",
    )
    held_out = parser.add_mutually_exclusive_group().add_argument
    held_out("--test", nargs="+", metavar="DATA", help="Data to score but not to learn from.")
    held_out("--test-size", type=float, metavar="SHARE", help="Or hold out this share, as in 0.3.")
    add("--baseline", action="store_true", help="Also train with fixed costs, to compare.")
    add("--resume", type=outputs.path, metavar="MODEL", help="Go on with a saved run.")
    settings.add_jobs(parser)
    terminal.add_json(parser)
    exports.add_arguments(parser)
    inputs.add_arguments(parser, nargs="*")
    settings.add_arguments(parser)


def run(args: Namespace) -> None:
    if bool(args.data) == bool(args.resume):
        raise seqlvq.InputError("Name either the data to train on, or a run to --resume.")
    report = Report(args.json)
    inputs.check_flags(args, args.data, args.test)
    output = args.output or _default_output(args)
    read = [args.resume] if args.resume else inputs.paths(args.data, args.test)
    outputs.check([output, *exports.paths(args).values()], read + settings.files(args))

    with terminal.progress("Loading"):
        run = _resume(args, report) if args.resume else _start(args, report)
    first = run.snapshot.epoch
    goal = settings.epochs(args, max(first, run.notes.get(_GOAL, settings.EPOCHS)))
    if goal < first:
        raise seqlvq.InputError(f"The run is at epoch {first}; --epochs cannot be lower.")
    run.notes[_GOAL] = goal
    with stopping.unstoppable():
        with suppress(KeyboardInterrupt), terminal.progress("Epoch", stepwise=True) as update:
            while run.snapshot.epoch < goal:
                update(run.snapshot.epoch, goal, _status(run.snapshot))
                run.step()
        stopped = run.snapshot.epoch < goal
        _describe(run, stopped, report)
        if args.output or not args.resume or run.snapshot.epoch > first:
            output = args.output or _default_output(args)  # another run may have taken it
            output = outputs.write("model", output, seqlvq.run_bytes(run), report)
        else:
            output = args.resume
    if stopped:
        terminal.tell(f"Epoch {run.snapshot.epoch} is saved; go on with --resume {output}")
    with terminal.progress("Writing"):
        exports.write(args, run, report)
    report.show()
    if stopped:
        raise KeyboardInterrupt


def _default_output(args: Namespace) -> Path:
    stem = Path(args.resume or args.data[0]).stem
    return outputs.unused(re.sub(r"\W+", "-", stem).strip("-")[:80] or "model", ".seqlvq")


def _start(args: Namespace, report: Report) -> seqlvq.Run:
    chosen, kernel = settings.chosen(args), settings.kernel(args)
    data, found = inputs.labelled(args, chosen.seed, report)
    inputs.describe(data, found, report)
    given = seqlvq.io.ReadOptions(**inputs.read_options(args))
    conventions = seqlvq.io.Conventions.of(found, given) if found else seqlvq.io.Conventions()
    train, test = data, None
    if args.test:
        test = _test_data(args, data, conventions, chosen.seed, report)
    elif args.test_size is not None:
        with inputs.noting(report):
            train, test = data.split(args.test_size, chosen.seed)
    exports.check(args, train, kernel is not None, chosen.blend)
    chosen = settings.with_start_costs(chosen, args, train, report)
    run = seqlvq.Run(train, test, chosen, baseline=args.baseline, kernel=kernel, n_jobs=args.jobs)
    run.notes |= conventions.as_notes()
    if test and args.test:
        seqlvq.io.unseen_counts(test, run.snapshot.model.symbols, report.note)
    return run


def _test_data(
    args: Namespace,
    train: seqlvq.Dataset,
    conventions: seqlvq.io.Conventions,
    seed: int,
    report: Report,
) -> seqlvq.Dataset:
    if inputs.is_built_in(args.test):
        test = inputs.built_in(args.test[0], args, seed)
    else:
        found = conventions.read(args.test, train, needs_labels=True, **inputs.read_options(args))
        test = inputs.require_labels(found, report)

    # One source may hold the label 4 where the other holds "4".
    classes = {str(label): label for label in train.classes.tolist()}
    kind = type(train.classes.tolist()[0])
    if strange := [name for name in map(str, test.classes) if name not in classes]:
        text = f"{test.name} has labels that training lacks: {seqlvq.listing(strange)}."
        if len(strange) == len(test.classes) or (kind is int and not "".join(strange).isdecimal()):
            raise seqlvq.InputError(f"{text} Training has {seqlvq.listing(classes)}.")
        report.note(f"{text} Their rows count as mistakes.")
    labels = list(map(kind, test.labels.tolist()))
    if shared := test.count_shared(train):
        report.note(f"{shared:,} of {len(test):,} test sequences are in the training data too.")
    return seqlvq.Dataset(
        test.sequences, labels, ids=test.ids, name=test.name, simulated=test.simulated
    )


def _resume(args: Namespace, report: Report) -> seqlvq.Run:
    for name in (
        *_FIXED_ON_RESUMING,
        *(f"kernel_{name}" for name in settings.kernel_options(args)),
    ):
        if getattr(args, name, None):
            raise seqlvq.InputError(f"{flag(name)} cannot change when a run is resumed.")
    given = settings.given(args)
    run = seqlvq.load_run(args.resume, args.jobs)
    inputs.describe(run.trainer.train, None, report)
    last = run.snapshot
    exports.check(args, run.trainer.train, last.model.kernel is not None, last.settings.blend)
    saved = last.settings.values()
    if changes := {name: value for name, value in given.items() if value != saved[name]}:
        run.change(**changes)
    return run


def _status(snapshot: seqlvq.Snapshot) -> str:
    test = f", test {snapshot.test.accuracy:.1%}" if snapshot.test else ""
    return f"train {snapshot.train.accuracy:.1%}{test}"


def _describe(run: seqlvq.Run, stopped: bool, report: Report) -> None:
    last, trainer = run.snapshot, run.trainer
    settings.describe(last.settings, last.model.kernel, last.epoch, report)
    if last.model.kernel is None:
        start, costs = last.model.alignment.start, last.model.costs()
        affine = {"opening": costs.opening, "extension": costs.extension}
        report.add(str(start), alignment={"kind": start.kind, "matrix": start.matrix, **affine})
        if costs.affine:
            report.add(f"Runs of gaps now have these costs: {costs.affine_in_words}.")
    landmarks = len(last.model.landmarks)
    report.add(interrupted=stopped, landmarks=landmarks, test=None)
    if landmarks < len(trainer.train):
        report.add(f"Prototypes rest on {landmarks:,} landmarks.")
    if weights := last.model.weights:
        shares = ", ".join(f"{name} {weight:.0%}" for name, weight in weights.items())
        report.add(f"Weights of the blend: {shares}.", blend=weights)
    parts = {"train": (trainer.train, last.train), "test": (trainer.test, last.test)}
    for fixed in run.history.frames[-1][1:]:
        parts["fixed_train"] = trainer.train, fixed.train
        parts["fixed_test"] = trainer.test, fixed.test
    rows = []
    for part, (data, scores) in parts.items():
        if data and scores:
            values = {name: getattr(scores, name) for name in _SCORES}
            report.add(**{part: {"rows": len(data), "simulated": data.simulated, **values}})
            name = re.sub("fixed_(.*)", r"\1, fixed costs", part)
            name += " (simulated)" if data.simulated else ""
            rows.append([name, f"{len(data):,}", *(f"{value:.1%}" for value in values.values())])
    report.table(["", "rows", "accuracy", "balanced accuracy", "majority class"], *rows)
    if not last.test:
        report.add("Training rows are scored as if held out, which still flatters a little.")
        report.add("For a fair score, see --test-size and `seqlvq evaluate`.")
