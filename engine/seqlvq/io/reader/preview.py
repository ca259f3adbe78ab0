"""What was read from some files, and how."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ...data.alphabet import Symbols
from ...data.dataset import Dataset
from .options import ReadOptions


@dataclass(frozen=True, repr=False)
class Preview:
    data: Dataset
    """The rows with a label and a sequence, for training; all rows if none has a label."""
    all_rows: Dataset
    """Every row in the file's order with its id and without labels, for prediction."""
    row_labels: list[Any]
    """The label of each of `all_rows`, or None."""
    notes: list[str]
    """Whatever was guessed, skipped or changed, or looks wrong."""
    options: ReadOptions
    """The options as they were given or found (for the first file), ready to be corrected."""
    format: str
    """One of "text", "xlsx", "FASTA" and "Copenhagen"."""
    columns: list[str]
    sequence_candidates: list[str | list[str]]
    label_candidates: list[str]
    sheets: list[str]

    @property
    def class_counts(self) -> dict[Any, int]:
        counts = Counter(() if self.data.labels is None else self.data.labels.tolist())
        return {label: counts[label] for label in self.data.classes.tolist()}

    def first_rows(self, count: int = 5) -> list[tuple[str, Any, Symbols]]:
        """The id, label and sequence of the first rows."""
        ids = (self.all_rows.ids or [])[:count]
        return list(zip(ids, self.row_labels, self.all_rows.sequences, strict=False))

    def __repr__(self) -> str:
        return f"<Preview of {self.data!r}>"
