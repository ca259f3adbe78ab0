"""What uploads turn into, for each purpose. All of it is slow, and touches no state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq import InputError
from seqlvq.io import Conventions

from .data_choice import DataChoice
from .option_words import worded

if TYPE_CHECKING:
    from seqlvq.io import Preview, Upload

    from .files_state import Files
    from .state import State


@dataclass(frozen=True)
class Sequences:
    """A preview with its sums, which a large file would make too slow to draw."""

    preview: Preview
    notes: Sequence[str]
    counts: Mapping[Any, int]  # of the labels, or of the predictions if there are any
    lengths: tuple[int, int, int]  # the least, the median and the greatest
    predictions: Mapping[str, Sequence[Any]] | None = None
    obstacle: str = ""  # why a run cannot start on them


@dataclass(frozen=True)
class SavedRun:
    history: seqlvq.History
    conventions: Conventions


def read(files: Files, state: State) -> Any:
    """`Sequences`, a `CostsPreview` or a `SavedRun`, as `files.purpose` asks."""
    if files.purpose == "train":
        return _to_train_on(seqlvq.io.preview(files.uploads, **files.options), state)
    if files.purpose == "classify":
        return _classified(files, state)
    upload = _only(files.uploads)
    if files.purpose == "matrix":
        matrix = seqlvq.io.preview_costs(upload, state.train.alphabet, **files.options)
        settings = state.settings.replace(start_costs=matrix.costs)
        seqlvq.Trainer.check(state.train, state.bench.test, settings)
        return replace(matrix, notes=list(map(worded, matrix.notes)))
    content = upload.content
    run = seqlvq.load_run(content.encode() if isinstance(content, str) else content)
    return SavedRun(run.history, Conventions.from_notes(run.notes))


def _to_train_on(found: Preview, state: State) -> Sequences:
    """The run's own split and checks come first, so that accepting the preview cannot fail."""
    data, notes, obstacle = found.data, list(map(worded, found.notes)), ""
    if len(data.classes) < 2:
        obstacle = "Training needs two classes or more. Choose where they are under “Label”."
    else:
        try:
            recipe = state.switched_to(DataChoice(data.name, own=data))
            train, test = recipe.data.split(recipe.settings.seed)
            seqlvq.Trainer.check(train, test, recipe.settings.replace(start_costs=None))
            notes += filter(None, [_split_note(train, test)])
        except InputError as error:
            obstacle = worded(error)
    return Sequences(found, notes, found.class_counts, _lengths(data), obstacle=obstacle)


def _split_note(train: seqlvq.Dataset, test: seqlvq.Dataset | None) -> str | None:
    """Word of test sequences that training has too, as after a split by row."""
    if not (test and (shared := test.count_shared(train))):
        return None
    return (
        f"{shared:,} of {len(test):,} test sequences are in the training data too. Keeping "
        "identical sequences together would skew the sizes or the classes, so the split is by row."
    )


def _only(uploads: Sequence[Upload]) -> Upload:
    if len(uploads) > 1:
        raise InputError(f"This takes one file, not {len(uploads)}.")
    return uploads[0]


def _lengths(data: seqlvq.Dataset) -> tuple[int, int, int]:
    lengths = np.array([len(sequence) for sequence in data.sequences])
    return int(lengths.min()), round(np.median(lengths)), int(lengths.max())


def _classified(files: Files, state: State) -> Sequences:
    """The same columns as `seqlvq predict` writes."""
    model, conventions = state.snapshot.model, state.recipe.data.origin.conventions
    found = conventions.read(files.uploads, model.landmarks, **files.options)
    data, notes = found.all_rows, list(map(worded, found.notes))
    known = {"unseen_symbols": seqlvq.io.unseen_counts(data, model.symbols, notes.append)}
    seqlvq.io.note_unfamiliar(data, model.unfamiliar(data.sequences), notes.append)
    asked = bool(files.options.get("label"))
    if labels := seqlvq.io.known_labels(found.row_labels, model.classes, asked):
        known["label"] = labels
    columns = seqlvq.joined(seqlvq.classify(model, data, None, **known))
    counts = Counter(columns["predicted"])
    by_class = {label: counts[label] for label in model.classes.tolist()}
    return Sequences(found, notes, by_class, _lengths(data), columns)
