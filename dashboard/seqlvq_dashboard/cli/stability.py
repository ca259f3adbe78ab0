"""Refits the costs on halves of the rows, and again with shuffled labels. A cost is reliable if its
95% interval lies clear of its start, and of where it drifts without any signal.

examples:
  seqlvq stability replacement
  seqlvq stability mine.csv --splits 20 -o costs.csv
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import seqlvq

from . import figures, many_runs, outputs, settings
from .terminal import Report

USAGE = "DATA... [options]"
MOST_SHOWN = 15


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--splits",
        type=settings.whole_number(2, seqlvq.limits.SWEEP_RUNS // 4),
        default=8,
        metavar="N",
        help="Halve the rows this many times; each takes four runs. (default: %(default)s)",
    )
    figures.add_argument(parser, "The costs that hold")
    many_runs.add_arguments(parser, "Every cost")


def run(args: Namespace) -> None:
    if args.kernel:
        raise seqlvq.InputError("A run on a kernel has no costs to judge.")
    report = Report(args.json)
    data, chosen, epochs = many_runs.prepare(args, report, args.figure)
    with many_runs.running(args, report) as options:
        found = seqlvq.stability(data, chosen, epochs, args.splits, **options)
    firm, entries = found.findings(), found.entries()
    more = f" The {MOST_SHOWN} firmest:" if len(firm) > MOST_SHOWN else ""
    report.add(
        found.verdict + more,
        costs=len(entries),
        findings=[asdict(one) for one in firm],
    )
    if firm:
        report.table(seqlvq.Finding.HEADINGS, *(one.cells() for one in firm[:MOST_SHOWN]))
    if args.output:
        columns = {name: [getattr(one, name) for one in entries] for name in asdict(entries[0])}
        reliable = set(firm)
        columns["reliable"] = [one in reliable for one in entries]
        outputs.write(
            "costs", args.output, seqlvq.export.table_csv(columns, data.simulated), report
        )
    if args.figure:
        figures.write(seqlvq.plot.costs(found, data=data), args.figure, report)
    report.show()
