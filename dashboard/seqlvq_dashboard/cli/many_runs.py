"""What the commands that train many times have in common."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import seqlvq

from . import cluster, inputs, outputs, settings, terminal
from .terminal import Report


def add_arguments(parser: ArgumentParser, table: str) -> None:
    """`table` says what -o writes."""
    parser.add_argument(
        "-o", "--output", type=outputs.path, metavar="FILE", help=f"{table}, as CSV."
    )
    cluster.add_arguments(parser)
    terminal.add_json(parser)
    inputs.add_arguments(parser)
    settings.add_arguments(parser)


def add_test_size(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--test-size",
        type=float,
        metavar="SHARE",
        help="Leave out the rows that `train` holds out with this --test-size and --seed.",
    )


def prepare(
    args: Namespace, report: Report, figure: Path | None = None
) -> tuple[seqlvq.Dataset, seqlvq.Settings, int]:
    """The data, settings and epochs that the flags ask for, checked and reported."""
    chosen, epochs = settings.chosen(args), settings.epochs(args)
    inputs.check_flags(args, args.data)
    outputs.check([args.output, figure], inputs.paths(args.data) + settings.files(args))
    data, found = inputs.labelled(args, chosen.seed, report)
    chosen = settings.with_start_costs(chosen, args, data, report)
    inputs.describe(data, found, report)
    settings.describe(chosen, settings.kernel(args), epochs, report)
    return data, chosen, epochs


def without_test_rows(
    data: seqlvq.Dataset, args: Namespace, seed: int, report: Report
) -> seqlvq.Dataset:
    if args.test_size is None:
        return data
    with inputs.noting(report):
        train, test = data.split(args.test_size, seed)
    report.add(f"Left out {len(test):,} test sequences.")
    return train


@contextmanager
def running(args: Namespace, report: Report) -> Iterator[dict[str, Any]]:
    """Gives the keywords for the engine's call, which Ctrl-C then stops."""
    with inputs.noting(report), cluster.backend(args), terminal.progress("Runs") as update:
        yield {"n_jobs": args.jobs, "progress": update}


def describe(found: seqlvq.Result, rows_name: str, report: Report) -> None:
    """The table and the verdict. In JSON, the table's rows are a list under `rows_name`."""
    report.table(*found.table())
    report.add(*found.remarks, found.verdict, remarks=list(found.remarks), verdict=found.verdict)
    report.add_rows(rows_name, found.columns())


def write_table(found: seqlvq.Result, what: str, args: Namespace, report: Report) -> None:
    if args.output:
        outputs.write(what, args.output, seqlvq.export.result_csv(found), report)
