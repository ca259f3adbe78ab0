"""The part of the state that concerns files on their way in or out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from seqlvq import InputError
from seqlvq.io import ChoiceNeeded

from .option_words import worded

if TYPE_CHECKING:
    from seqlvq.io import Upload


@dataclass(frozen=True)
class Problem:
    """Why files cannot be read. If setting `option` may help, `candidates` are its values."""

    text: str
    option: str = ""
    candidates: tuple[Any, ...] = ()
    columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: InputError) -> Problem:
        text = worded(error)
        if isinstance(error, ChoiceNeeded):
            return cls(text, error.option, tuple(error.candidates), tuple(error.columns))
        return cls(text)


@dataclass(frozen=True, eq=False)
class Files:
    dialog: str | None = None  # "import" or "export"
    purpose: str = "train"  # of an import; or "classify", "matrix" or "run"
    received: float | None = None  # the share of an upload that has arrived
    uploads: tuple[Upload, ...] = ()
    given: tuple[tuple[str, Any], ...] = ()  # the user's options for reading them
    result: Any = None  # what `reading.read` made of them
    problem: Problem | None = None
    exported: tuple[str, bool] = ("", True)  # word of the last export, and whether it worked

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.given)
