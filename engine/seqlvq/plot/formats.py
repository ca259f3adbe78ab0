"""The formats that a figure is saved in. A name is checked without waiting for HoloViews."""

import os
from pathlib import Path

from ..errors import InputError

FORMATS = "svg", "pdf", "png", "html"


def file_format(path: str | os.PathLike[str]) -> str:
    """The format that a file's ending stands for."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise InputError(f"{Path(path).name} must end in .svg, .pdf, .png or .html.")
    return ending
