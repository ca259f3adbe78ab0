"""Downloads the Copenhagen chromosomes and checks them against pinned checksums.
They go into the folder that SEQLVQ_DATA names, or else into your cache folder.
"""

from argparse import ArgumentParser, Namespace

import seqlvq

from . import terminal


def add_arguments(parser: ArgumentParser) -> None:
    terminal.add_json(parser)


def run(args: Namespace) -> None:
    report = terminal.Report(args.json)
    with terminal.progress("Files") as update:
        folder = seqlvq.data.fetch(update)
    credit = seqlvq.data.DATASETS["chromosomes"].credit
    report.add(f"The chromosomes are in {folder}", f"Source: {credit}", folder=str(folder))
    report.show()
