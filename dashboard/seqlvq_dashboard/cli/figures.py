"""The figures that commands can write. HoloViews is imported only once one is drawn."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

import seqlvq

from . import outputs
from .terminal import Report


def path(text: str) -> Path:
    """A file whose ending names a format; checked before the work starts."""
    try:
        seqlvq.plot.file_format(text)
    except seqlvq.InputError as problem:
        raise ArgumentTypeError(str(problem)) from None
    return outputs.path(text)


def add_argument(parser: ArgumentParser, what: str) -> None:
    text = f"{what}, as .svg, .pdf, .png or .html."
    parser.add_argument("--figure", type=path, metavar="FILE", help=text)


def write(figure: Any, output: Path, report: Report, what: str = "figure") -> None:
    outputs.write(what, output, seqlvq.plot.render(figure, seqlvq.plot.file_format(output)), report)
