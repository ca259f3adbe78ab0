"""Predictions as the columns of a table."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..lvq import glvq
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
    return _blocks(model, data, lambda rows: model.margins(data.sequences[rows], n_jobs), further)


def _blocks(
    model: Model, data: Dataset, margins_of: Callable[[slice], np.ndarray], further: Columns
) -> Iterator[Columns]:
    ids, starts = data.row_ids, range(0, len(data), BLOCK)
    for part, start in enumerate(starts):
        rows = slice(start, start + BLOCK)
        with as_part("Classifying", part, len(starts)):
            margins = margins_of(rows)
        found = {"predicted": model.classes[margins.argmax(axis=1)], "margin": margins.max(axis=1)}
        block = {"id": ids[rows]}
        for name, column in found.items():
            pairs = zip(column.tolist(), data.sequences[rows], strict=True)
            block[name] = [value if sequence else None for value, sequence in pairs]
        yield block | {name: column[rows] for name, column in further.items()}


def joined(blocks: Iterable[Columns]) -> Columns:
    columns: Columns = {}
    for block in blocks:
        for name, column in block.items():
            columns.setdefault(name, []).extend(column)
    return columns


def run_predictions(snapshot: Snapshot, n_jobs: int | None = None) -> Columns:
    """What the model of `snapshot` makes of each test row, and of each training row held out."""
    model, train, test = snapshot.model, snapshot.experiment.train, snapshot.experiment.test

    def held_out(rows: slice) -> np.ndarray:
        table = snapshot.training_table(np.arange(len(train))[rows], n_jobs)
        return glvq.margins(model.distances_from(table, n_jobs), model.prototype_classes)

    def known(part: str, data: Dataset) -> Columns:
        return {"part": [part] * len(data), "label": data.labels.tolist()}

    blocks = list(_blocks(model, train, held_out, known("train", train)))
    if test:
        blocks += classify(model, test, n_jobs, **known("test", test))
    columns = joined(blocks)
    return {name: columns[name] for name in ("id", "part", "label", "predicted", "margin")}
