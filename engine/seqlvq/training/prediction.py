"""Predictions as the columns of a table."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..data.dataset import Dataset
from ..progress import as_part
from .model import Model
from .snapshot import Snapshot

BLOCK = 4096  # rows

Columns = dict[str, list[Any]]


def classify(
    model: Model, data: Dataset, n_jobs: int | None = None, **further: list[Any]
) -> Iterator[Columns]:
    """The columns `id`, `predicted`, `margin` and any `further` ones, a block of rows at a time.

    A row without a sequence gets no prediction.
    """
    ids, starts = data.row_ids, range(0, len(data), BLOCK)
    for part, start in enumerate(starts):
        rows = slice(start, start + BLOCK)
        sequences = data.sequences[rows]
        with as_part("Classifying", part, len(starts)):
            margins = model.margins(sequences, n_jobs)
        found = {"predicted": model.classes[margins.argmax(axis=1)], "margin": margins.max(axis=1)}
        block = {"id": ids[rows]}
        for name, column in found.items():
            block[name] = [
                v if own else None for v, own in zip(column.tolist(), sequences, strict=True)
            ]
        yield block | {name: column[rows] for name, column in further.items()}


def joined(blocks: Iterable[Columns]) -> Columns:
    columns: Columns = {}
    for block in blocks:
        for name, column in block.items():
            columns.setdefault(name, []).extend(column)
    return columns


def run_predictions(snapshot: Snapshot, n_jobs: int | None = None) -> Columns:
    """What the model of `snapshot` makes of each training and test row."""
    blocks: list[Columns] = []
    for part, data in (("train", snapshot.experiment.train), ("test", snapshot.experiment.test)):
        if data:
            known = {"part": [part] * len(data), "label": data.labels.tolist()}
            blocks += classify(snapshot.model, data, n_jobs, **known)
    columns = joined(blocks)
    return {name: columns[name] for name in ("id", "part", "label", "predicted", "margin")}
