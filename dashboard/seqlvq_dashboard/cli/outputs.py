"""The files that commands write, checked before the work starts."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

import seqlvq

from .terminal import Report


def path(text: str) -> Path:
    return Path(text).expanduser()


def unused(stem: str, suffix: str) -> Path:
    """A name that no file has yet."""
    names = (Path(f"{stem}-{n}{suffix}" if n > 1 else stem + suffix) for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check(outputs: Iterable[Path | None], inputs: Iterable[str | Path]) -> None:
    """Refuse an output that is an input, is named twice or cannot be written."""
    sources = [source for name in inputs if (source := path(str(name))).exists()]
    targets: set[Path] = set()
    for output in filter(None, outputs):
        target = output.resolve()
        if target in targets:
            raise seqlvq.InputError(f"{output} is named for two outputs; give each its own file.")
        targets.add(target)
        if output.exists():
            if any(map(output.samefile, sources)):
                raise seqlvq.InputError(f"{output} is an input; choose another name to write to.")
            if not (output.is_file() and os.access(output, os.W_OK)):
                raise seqlvq.InputError(f"Cannot write {output}: it is not a writable file.")
        try:
            # As long a name as that of the draft in `write_atomically`.
            tempfile.NamedTemporaryFile(prefix=f".{target.name}.part.", dir=target.parent).close()
        except OSError as error:
            raise seqlvq.InputError(f"Cannot write {output}: {error.strerror}.") from None


def write(what: str, output: Path, content: str | bytes, report: Report) -> Path:
    """Write to `output`, or else wherever it can be kept; the command then fails at its end."""
    content = (
        seqlvq.export.file_bytes(output.name, content) if isinstance(content, str) else content
    )
    try:
        seqlvq.io.write_atomically(output, content)
    except OSError as error:
        wanted, output = output, _rescue(output, content, error)
        report.failures.append(f"Cannot write {wanted}: {error.strerror}. It is kept as {output}.")
    files = report.values.get("files", {}) | {what: str(output)}
    report.add(f"Wrote {what}: {output}", files=files)
    return output


def _rescue(output: Path, content: bytes, cause: OSError) -> Path:
    """Another name beside `output`, if only that file is held; or else a temporary folder."""
    with suppress(OSError):
        beside = unused(str(output.with_name(f"{output.stem}-rescued")), output.suffix)
        seqlvq.io.write_atomically(beside, content)
        return beside
    with suppress(OSError):
        elsewhere = Path(tempfile.mkdtemp(prefix="seqlvq-")) / output.name
        seqlvq.io.write_atomically(elsewhere, content)
        return elsewhere
    raise cause
