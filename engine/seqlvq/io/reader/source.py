"""A named file's content, from disk or from memory, within the size limits."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

import webencodings

from ... import limits
from ...errors import InputError

CELLS = 20_000_000  # in one table
CELL_CHARACTERS = 131_072  # in one cell or FASTA record; the csv module's own limit
COLUMNS = limits.LENGTH + 1_000  # one for each position, and some others

Records = Iterator[tuple[int, Sequence[str]]]
"""What each format yields: a line number and that row's cells."""


@dataclass(frozen=True)
class Upload:
    """An uploaded file or pasted text. The name is only shown; it is never opened as a path."""

    name: str
    content: bytes | str = field(repr=False)


File = str | os.PathLike[str] | Upload


class Source:
    """The bytes of one file, unpacked if it is gzipped."""

    def __init__(self, name: str, content: bytes, limit: int, encoding: str) -> None:
        self.name = re.sub(r"[\x00-\x1f\x85\u2028\u2029]", " ", name)[-200:]
        self.content, self.limit, self.encoding = content, limit, encoding
        self.check_size(len(content))
        if content.startswith(b"\x1f\x8b"):
            try:
                self.content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
            except (OSError, EOFError, zlib.error):
                raise self.error("The gzip file is damaged or cut short.") from None
            self.check_size(len(self.content), "Unpacked, the file")

    @classmethod
    def of(cls, file: File, encoding: str = "utf-8") -> "Source":
        if isinstance(file, Upload):
            content = file.content
            if isinstance(content, str):
                content, encoding = content.encode(errors="replace"), "utf-8"
            return cls(file.name, bytes(content), limits.UPLOAD_BYTES, encoding)
        if not isinstance(file, str | os.PathLike):
            raise InputError(f"Expected a path or an Upload, not {type(file).__name__}.")
        try:
            with Path(file).expanduser().open("rb") as stream:
                content = stream.read(limits.FILE_BYTES + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot read {os.fspath(file)!r:.200}: {cause}.") from None
        return cls(os.fspath(file), content, limits.FILE_BYTES, encoding)

    @property
    def path(self) -> PurePosixPath:
        """The name without `.gz`, for its stem and suffix."""
        return PurePosixPath(self.name.replace("\\", "/").removesuffix(".gz"))

    def error(self, cause: str, line: int | None = None) -> InputError:
        where = f", line {line}" if line else ""
        return InputError(f"{self.name}{where}: {cause}")

    def check_size(self, size: int, what: str = "The file") -> None:
        if size > self.limit:
            raise self.error(
                f"{what} is larger than the limit of {self.limit / 2**20:g} MiB. Use a sample."
            )

    def check_count(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise self.error(f"There are more {what} than the limit of {limit:,}. Use a sample.")

    def check_rows(self, count: int) -> None:
        self.check_count(count, limits.ROWS, "rows")

    @cached_property
    def utf8(self) -> bytes:
        """The content as UTF-8. A byte-order mark overrides the given encoding."""
        try:
            text = webencodings.decode(self.content, self.encoding, errors="strict")[0]
        except LookupError:
            raise InputError(f"There is no encoding called {self.encoding!r:.40}.") from None
        except UnicodeDecodeError as error:
            raise self.error(
                f"This is not {error.encoding} text. Save it as UTF-8, or set the encoding "
                "(Excel on Windows uses cp1252).",
                len(error.object[: error.start + 1].splitlines()),
            ) from None
        if "\0" in text:
            raise self.error("This is not text. Save it as UTF-8, or set the encoding (utf-16).")
        return text.encode()

    def lines(self) -> io.TextIOWrapper:
        """The lines with their ends, which may be LF, CR LF or CR."""
        return io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline="")

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, to recognise the format by."""
        start = self.utf8[: 2 * CELL_CHARACTERS].splitlines()
        lines = (line.decode(errors="ignore") for line in start)
        return [line for line in lines if line.strip()][:200]
