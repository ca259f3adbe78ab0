"""Alphabets, data sets and their splits, and the built-in sets."""

from typing import Any

import lazy_loader

import seqlvq

# The public names are listed in __init__.pyi and imported on first use, so start-up stays quick.
_own, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    # The manual offers the reader here, beside the built-in sets.
    return getattr(seqlvq.io, name) if name in seqlvq.io.__all__ else _own(name)
