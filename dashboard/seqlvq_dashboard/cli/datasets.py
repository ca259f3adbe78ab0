"""Lists the built-in data sets, whose names stand wherever a command takes DATA."""

from argparse import ArgumentParser, Namespace

import seqlvq

from . import terminal


def add_arguments(parser: ArgumentParser) -> None:
    terminal.add_json(parser)


def run(args: Namespace) -> None:
    report, sets = terminal.Report(args.json), seqlvq.data.DATASETS
    for name, info in sets.items():
        report.add(f"{name}: {info.title}", f"  {info.description}", f"  {info.credit}")
    report.add(datasets={name: vars(info) for name, info in sets.items()})
    report.show()
