"""Files into and out of the dashboard. This module holds their part of the state."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from seqlvq import InputError
    from seqlvq.data import Upload


@dataclass(frozen=True, eq=False)
class Files:
    dialog: str | None = None  # "import" or "export"
    purpose: str = "train"  # of an import; or "classify", "matrix" or "run"
    received: float | None = None  # the share of an upload that has arrived
    uploads: tuple[Upload, ...] = ()
    given: dict[str, Any] = field(default_factory=dict)  # the user's options for reading them
    result: Any = None  # what `reading.read` made of them
    problem: InputError | None = None
    exported: tuple[str, bool] = ("", True)  # word of the last export, and whether it worked
