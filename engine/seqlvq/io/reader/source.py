"""A named file's content, from disk or from memory, within the size limits."""

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

import webencodings

from ... import limits
from ...errors import InputError, OptionName
from .messages import Subject

CELLS = 20_000_000  # in one table
_NO_DATA = re.compile(r"\.|~\$|readme|licen[cs]e|thumbs\.db|desktop\.ini", re.IGNORECASE)

Records = Iterator[tuple[int, Sequence[str]]]
"""What each format yields: a line number and that row's cells."""


@dataclass(frozen=True)
class Upload:
    """An uploaded file or pasted text. The name is only shown; it is never opened as a path."""

    name: str
    content: bytes | str = field(repr=False)


File = str | os.PathLike[str] | Upload


def files_in(files: File | Iterable[File]) -> Iterator[File]:
    """The files that are given, with each folder replaced by the data files in it."""
    if isinstance(files, str | os.PathLike) and _is_folder(files):
        inside = sorted(Path(files).expanduser().iterdir())
        yield from (path for path in inside if path.is_file() and not _NO_DATA.match(path.name))
    elif isinstance(files, str | os.PathLike | Upload):
        yield files
    elif isinstance(files, Iterable) and not isinstance(files, bytes | io.IOBase):
        yield from (file for entry in files for file in files_in(entry))
    else:
        raise InputError(f"Expected a path or an Upload, not {type(files).__name__}.")


class Source(Subject):
    """The bytes of one file, unpacked if it is gzipped."""

    def __init__(self, file: File, encoding: str = "utf-8") -> None:
        if isinstance(file, Upload):
            name, content, self.limit = file.name, file.content, limits.UPLOAD_BYTES
            if isinstance(content, str):
                content, encoding = content.encode(errors="replace"), "utf-8"
        else:
            name, content, self.limit = os.fspath(file), _from_disk(file), limits.FILE_BYTES
        super().__init__(re.sub(r"[\x00-\x1f\x85\u2028\u2029]", " ", name)[-200:])
        self.path = PurePosixPath(self.name.replace("\\", "/").removesuffix(".gz"))
        self.content, self.encoding = bytes(content), encoding
        self.check_size(len(content))
        if self.content.startswith(b"\x1f\x8b"):
            try:
                self.content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(self.limit + 1)
            except OSError, EOFError, zlib.error:
                raise self.error("The gzip file is damaged or cut short.") from None
            self.check_size(len(self.content), "Unpacked, the file")

    def check_size(self, size: int, what: str = "The file") -> None:
        if size > self.limit:
            limit = f"{self.limit / 2**20:g} MiB"
            raise self.error(f"{what} is larger than the limit of {limit}. Use a sample.")

    def check_count(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise self.error(f"There are more {what} than the limit of {limit:,}. Use a sample.")

    @cached_property
    def text(self) -> str:
        """The content with LF line ends. A byte-order mark overrides the given encoding."""
        advice = "Save it as UTF-8, or set ", OptionName("encoding")
        try:
            "".encode(self.encoding)  # refuses codecs that are not for text, such as zlib
            codec = webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
            text = webencodings.decode(self.content, codec, errors="strict")[0]
        except UnicodeDecodeError as error:
            line = len(error.object[: error.start + 1].splitlines())
            excel = "; Excel on Windows needs ", OptionName("encoding", "cp1252"), "."
            cause = f"This is not {error.encoding} text. "
            raise self.error(cause, *advice, *excel, line=line) from None
        except LookupError, ValueError:
            raise InputError(f"There is no encoding called {self.encoding!r:.40}.") from None
        if "\0" in text:
            raise self.error("This is not text. ", *advice, ".")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, to recognise the format by."""
        return [line for line in self.text[: 2**18].split("\n") if line.strip()][:200]


def _is_folder(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError):  # such as a name that is too long; reading it says so
        return Path(path).expanduser().is_dir()
    return False


def _from_disk(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as stream:
            return stream.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {os.fspath(path)!r:.200}: {cause}.") from None
