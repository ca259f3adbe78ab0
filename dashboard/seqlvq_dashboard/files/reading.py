"""What uploads turn into, for each purpose. All of it is slow, and touches no state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import InputError

from .. import results
from ..commands import new_data

if TYPE_CHECKING:
    from seqlvq.data import Preview, Upload

    from ..state import State
    from . import Files

BLOCK = 1024  # rows classified between two reports of progress
_CONTROLS = {
    "--sequence": "“Sequence”",
    "--separator": "“Symbols”",
    "--fold-case": "“Fold case”",
}


@dataclass(frozen=True)
class Sequences:
    """A preview with its sums, which a large file would make too slow to draw."""

    preview: Preview
    notes: list[str]
    counts: dict[Any, int]  # of the labels, or of the predictions if there are any
    lengths: tuple[int, int, int]  # the least, the median and the greatest
    predictions: dict[str, list[Any]] | None = None


def read(files: Files, settled: Callable[[], State], progress: Callable[[int, int], None]) -> Any:
    """`Sequences`, a `CostsPreview` or a `Run`, as `files.purpose` asks.

    `settled` waits for a run or an epoch that is on its way, since that is the one meant.
    """
    if files.purpose == "train":
        found = seqlvq.data.preview(files.uploads, **files.given)
        return Sequences(found, found.notes, found.class_counts, _lengths(found.data))
    if files.purpose == "classify":
        return _classified(files, settled(), progress)
    upload = _only(files.uploads)
    if files.purpose == "matrix":
        return seqlvq.data.preview_costs(upload, settled().train.alphabet, **files.given)
    content = upload.content
    return seqlvq.load_run(content.encode() if isinstance(content, str) else content)


def _only(uploads: Sequence[Upload]) -> Upload:
    if len(uploads) > 1:
        raise InputError(f"This takes one file, not {len(uploads)}.")
    return uploads[0]


def _lengths(data: seqlvq.Dataset) -> tuple[int, int, int]:
    lengths = np.array([len(sequence) for sequence in data.sequences])
    return int(lengths.min()), round(np.median(lengths)), int(lengths.max())


def _classified(files: Files, state: State, progress: Callable[[int, int], None]) -> Sequences:
    """The same columns as `seqlvq predict` writes."""
    model, origin = state.snapshot.model, state.history.data.origin
    try:
        found = new_data.read_alike(
            files.uploads, files.given, origin.habits, model.landmarks, needs_labels=False
        )
        data, notes = found.all_rows, new_data.prediction_notes(found)
        unseen = new_data.unseen_counts(data, model, notes.append)
    except InputError as error:
        text = str(error)
        for flag, control in _CONTROLS.items():
            text = text.replace(flag, control)
        error.args = (text,)
        raise
    columns: dict[str, list[Any]] = {"id": data.ids or [], "predicted": [], "margin": []}
    for start in range(0, len(data), BLOCK):
        progress(start, len(data))
        block = results.classify(model, data.sequences[start : start + BLOCK], None)
        for name, column in block.items():
            columns[name] += column
    columns["unseen_symbols"] = unseen
    if labels := new_data.known_labels(found.row_labels, model, bool(files.given.get("label"))):
        columns["label"] = labels
    counts = Counter(columns["predicted"])
    by_class = {label: counts[label] for label in model.classes.tolist()}
    return Sequences(found, notes, by_class, _lengths(data), columns)
