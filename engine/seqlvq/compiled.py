"""Compiling with numba, through a cache that is never stale and never in the way.

numba checks only the file that defines a function, so a caller would keep the old code of a callee
in another file. Here each state of the compiled sources has a folder of its own.
"""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.extending import overload

_OPTIONS = {"nogil": True, "error_model": "numpy"}
_USES_NUMBA = re.compile(rb"^from (numba|\.+compiled)", re.MULTILINE)
_UNUSED_SECONDS = 30 * 24 * 3600  # after which the folder of other sources is removed

inlined = numba.njit(inline="always")
"""For the pieces of an inner loop, whose vectors must stay in registers."""


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """`function` as machine code that releases the GIL, for Python and other such functions."""
    dispatcher = _cached(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal dispatcher
        used = dispatcher
        try:
            return used(*arguments)
        except numba.TypingError:
            raise
        except Exception as error:
            _raise_interrupt(error)
            ran = tuple(map(numba.typeof, arguments)) in used.signatures
            if ran and not isinstance(error, OSError):
                raise
        # The cache is damaged or full. Do without it now, and leave a clean one for next time.
        if folder := _folder():
            shutil.rmtree(folder, ignore_errors=True)
        dispatcher = numba.njit(**_OPTIONS)(function)
        return dispatcher(*arguments)

    overload(call, jit_options=_OPTIONS, strict=False)(lambda *types: function)
    return call  # type: ignore[return-value]


def _raise_interrupt(error: BaseException | None) -> None:
    """Ctrl-C, if it comes while numba hands an array back, arrives wrapped in `SystemError`s."""
    while isinstance(error, SystemError):
        error = error.__cause__
    if isinstance(error, KeyboardInterrupt):
        raise error from None


def _cached(function: Callable[..., Any]) -> Any:
    folder, usual = _folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # read as a function is decorated
    try:
        return numba.njit(cache=folder is not None, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual


@cache
def _folder() -> Path | None:
    """Where the code of these very sources is kept; None if nothing can be written there."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    key = hashlib.sha256(b"".join(filter(_USES_NUMBA.search, sources))).hexdigest()[:16]
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("seqlvq")) / "compiled-seqlvq"
    try:
        (root / key).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root / key).close()
        os.utime(root / key)
        for other in root.iterdir():
            if other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    except OSError:
        return None
    return root / key
