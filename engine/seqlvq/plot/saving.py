"""Figures as files."""

import operator
import os
from typing import Any

import holoviews as hv

from ..errors import InputError
from ..io.atomic import write_atomically
from .backends import LOCK
from .formats import file_format
from .on_paper import sheet
from .on_screen import Via, page


def save(figure: Any, path: str | os.PathLike[str]) -> None:
    """Write a figure as .svg, .pdf, .png at 300 dpi, or .html that works offline."""
    write_atomically(path, render(figure, file_format(path)))


def render(figure: Any, ending: str, *, via: Via = operator.call) -> bytes:
    """The content of the file that `save` writes; `ending` is "svg", "pdf", "png" or "html".

    A worker thread of a Bokeh server gives `via`, as for `for_page`.
    """
    ending = file_format(f"figure.{ending}")
    if not isinstance(figure, hv.Element | hv.Overlay | hv.NdOverlay | hv.HoloMap | hv.Layout):
        raise InputError(f"Expected a figure from seqlvq.plot, not {type(figure).__name__}.")
    with LOCK:
        return page(figure, via) if ending == "html" else sheet(figure, ending)
