"""Figures of the classes: the kernel matrix, the map and the confusion matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError
from ..layout.flat_map import FlatMap
from ..layout.grids import check_confusion, confusion_counts, confusion_shades
from ..layout.sample import MOST_ROWS, Sample, shown_rows
from ..layout.scales import centred_limits, round_limits
from ..lvq.scaling import double_centre
from ..palette import (
    DISTANCE_PALETTE,
    DIVERGING,
    KERNEL_PALETTE,
    LIGHT,
    class_colour,
    colour_places,
)
from ..training.snapshot import Snapshot
from . import layers
from .backends import side_by_side
from .frame import LEAST_CELL, MOST_KEYS, Axis, Frame, Key, Scale, cell_size
from .sources import model_of, note_on, snapshot_of
from .text import printable, width

SIDE = 400
SHAPES = "circle", "square", "triangle"  # beyond eight classes, colour alone would not do


def kernel_matrix(source: Any, data: Dataset | None = None, *, distances: bool = False) -> Any:
    """How alike the training sequences of a run or a snapshot are, sorted by class.

    That is the run's kernel, or else its double-centred distances; or with `distances` the
    distances themselves. A fitted kernel is drawn on the labelled `data`.
    """
    if hasattr(source, "matrix") and hasattr(source, "fit"):
        if data is None or distances or not hasattr(source, "sequences_"):
            raise InputError("Draw a kernel once it is fitted, as kernel_matrix(kernel, data).")
        sample = Sample.of(data, data.classes, shown_rows(data, soft=False))
        title, values, scale = _of_kernel(source, sample)
    else:
        snapshot = snapshot_of(source)
        sample = training_sample(snapshot, data)
        title, values, scale = similarities(snapshot, sample, distances)
        data = snapshot.experiment.train if data is None else data
    return side_by_side([similarity_panel(title, sample, data.classes, values, scale)])


def training_sample(
    snapshot: Snapshot, data: Dataset | None = None, most: int = MOST_ROWS
) -> Sample:
    data = snapshot.experiment.train if data is None else data
    return Sample.of(data, data.classes, min(most, shown_rows(data, bool(snapshot.settings.beta))))


def similarities(
    snapshot: Snapshot, sample: Sample, distances: bool = False
) -> tuple[str, np.ndarray, Scale]:
    """A title, the matrix and its colours."""
    if snapshot.model.kernel is not None and not distances:
        return _of_kernel(snapshot.model.kernel, sample)
    values = snapshot.distances(sample.data)
    if distances:
        scale = Scale("distance", DISTANCE_PALETTE, *round_limits(values))
        return f"Distances at epoch {snapshot.epoch}", values, scale
    values = double_centre(values)
    scale = Scale("double-centred similarity", DIVERGING, *centred_limits(values))
    return f"Kernel matrix at epoch {snapshot.epoch}", values, scale


def _of_kernel(kernel: Any, sample: Sample) -> tuple[str, np.ndarray, Scale]:
    from ..kernels.catalogue import KERNELS, recognise

    values = kernel.matrix(sample.data.sequences)
    # On its whole range, a mutual-information kernel shows the effect of trust.
    low, high = (0, 1) if hasattr(kernel, "trust_") else round_limits(values)
    title = f"Kernel matrix: {KERNELS[recognise(kernel)[0]].title}"
    return title, values, Scale("kernel value", KERNEL_PALETTE, low, high)


def similarity_panel(
    title: str,
    sample: Sample,
    labels: np.ndarray,
    values: np.ndarray,
    scale: Scale,
    side: float = SIDE,
) -> Any:
    """Bands along two edges give the classes: named on the axes, or in a key if they are narrow."""
    size, depth = len(values), 0.03 * len(values)
    codes, starts, ends = sample.bands()
    names, centres = [printable(labels[code]) for code in codes], (starts + ends) / 2
    x, keys = Axis.named("sequences, by class", -depth, size, centres, names), []
    if x.spacing(side) < LEAST_CELL:
        x, keys = replace(x, places=(), names=()), _class_keys(labels, codes, ("square",))
    y = replace(x, start=size, end=-depth)
    if max(width(name) for name in names) > side / 4:  # too long to give twice
        x = replace(x, places=(), names=())
    outer, inner = np.full(len(codes), -depth), np.full(len(codes), -0.3 * depth)
    corners = np.hstack([(starts, outer, ends, inner), (outer, starts, inner, ends)])
    colours = [class_colour(code) for code in codes]
    note = note_on(sample.data, _rows_shown(sample))
    return layers.panel(
        Frame(title, note, side, side, x, y, keys, scale, names_above=True),
        layers.image("Matrix", values, scale),
        layers.boxes("Classes", list(corners), colours * 2, **{"class": names * 2}),
    )


def _rows_shown(sample: Sample) -> str:
    shown = "" if len(sample.rows) == sample.total else f"{len(sample.rows)} of "
    return f"{shown}{sample.total:,} sequences"


def _shape(code: int, shapes: tuple[str, ...] = SHAPES) -> str:
    return shapes[code // 8 % len(shapes)]


def _class_keys(labels: np.ndarray, codes: Any, shapes: tuple[str, ...] = SHAPES) -> list[Key]:
    keys = [
        Key(printable(labels[code]), class_colour(code), _shape(code, shapes)) for code in codes
    ]
    if len(keys) > MOST_KEYS:
        keys[MOST_KEYS - 1 :] = [Key(f"and {len(keys) - MOST_KEYS + 1} more", "#ffffff", "square")]
    return keys


def map(run: Any) -> Any:
    """The training sequences and the prototypes of a run or a snapshot, by classical scaling."""
    snapshot = snapshot_of(run)
    sample, labels = training_sample(snapshot), snapshot.model.classes
    flat = FlatMap.of(snapshot, sample, snapshot.distances(sample.data))
    points, prototypes = flat.embedding.points, flat.prototypes

    def marks(name: str, at: np.ndarray, codes: np.ndarray, *look: Any, **facts: Any) -> Any:
        facts["class"] = [printable(labels[code]) for code in codes]
        return layers.dots(name, at, [class_colour(code) for code in codes], *look, **facts)

    drawn, shapes = [], np.array([_shape(code) for code in sample.classes])
    for shape in SHAPES:
        own = shapes == shape
        ids = [
            printable(name)
            for name in np.array(snapshot.experiment.train.row_ids)[sample.rows[own]]
        ]
        drawn.append(marks("Sequences", points[own], sample.classes[own], 7, shape, 0.8, id=ids))
    wrong = snapshot.train.predicted[sample.rows] != sample.classes
    drawn.append(layers.dots("Mistakes", points[wrong], LIGHT["ink"], 7, "x"))
    missed = flat.test_mistakes()[1]
    drawn.append(layers.dots("Test mistakes", missed, LIGHT["bad"], 7, "x"))
    drawn.append(marks("Prototypes", prototypes, snapshot.model.prototype_classes, 12, "diamond"))

    every = np.vstack([points, prototypes, missed])
    centre = (every.min(axis=0) + every.max(axis=0)) / 2
    size = 1.25 * SIDE, SIDE
    unit = 0.54 * (np.ptp(every, axis=0) / size).max() or 1 / SIDE  # the same on both axes
    low, high = centre - unit * np.array(size), centre + unit * np.array(size)
    x = Axis("first axis of classical scaling", low[0], high[0])
    y = Axis("second axis", low[1], high[1])
    keys = _class_keys(labels, range(len(labels)))
    keys += [Key("prototype", LIGHT["ink"], "diamond"), Key("mistake", LIGHT["ink"], "x")]
    if snapshot.test:
        keys.append(Key("test mistake", LIGHT["bad"], "x"))
    note = note_on(sample.data, _rows_shown(sample))
    frame = Frame(f"Map at epoch {snapshot.epoch}", note, *size, x, y, keys)
    return side_by_side([layers.panel(frame, *drawn)])


def confusion(source: Any, data: Dataset | None = None, *, part: str = "test") -> Any:
    """How often each class is taken for each other.

    A run or a snapshot shows its `part`, "test" or "train"; without a test set, the latter. With
    labelled `data`, those are classified, by a model or an estimator too.
    """
    model = model_of(source)
    check_confusion(len(model.classes))
    if part not in ("test", "train"):
        raise InputError(f'part must be "test" or "train", not {part!r:.40}.')
    if data is not None:
        title, what = "Confusion", "sequences"
        predicted = model.prototype_classes[
            model.prototype_distances(data.sequences).argmin(axis=1)
        ]
    else:
        snapshot = snapshot_of(source)
        title, what = f"Confusion at epoch {snapshot.epoch}", "training sequences"
        data, predicted = snapshot.experiment.train, snapshot.train.predicted
        if part == "test" and snapshot.test and snapshot.experiment.test:
            data, predicted, what = (
                snapshot.experiment.test,
                snapshot.test.predicted,
                "test sequences",
            )
    counts = confusion_counts(data.label_codes(model.classes), predicted, len(model.classes))
    remark = f"{len(data) - np.trace(counts):,} of {len(data):,} {what} wrong"
    note = note_on(data, remark, simulated=model.landmarks.simulated)
    return side_by_side([_confusion_panel(title, note, counts, model.classes)])


def _confusion_panel(title: str, note: str, counts: np.ndarray, labels: np.ndarray) -> Any:
    across = [printable(label) for label in labels]
    down = [*across, "(not in training)"] if counts[-1].any() else across
    counts = counts[: len(down)]
    y, x = np.indices(counts.shape).reshape(2, -1)
    found, shades = counts.ravel(), confusion_shades(counts).ravel()
    scale, filled = Scale("", DIVERGING, -1, 1), found > 0
    colours = np.array(DIVERGING)[colour_places(DIVERGING, scale.shares(shades))]
    cell = cell_size(len(down), most=max(64, 260 / len(down)))
    frame = Frame(
        title,
        note,
        cell * len(across),
        cell * len(down),
        Axis.named("predicted class", -0.5, len(across) - 0.5, range(len(across)), across),
        Axis.named("true class", len(down) - 0.5, -0.5, range(len(down)), down),
        [Key("right", DIVERGING[20], "square"), Key("wrong", DIVERGING[-40], "square")],
        names_above=True,
    )
    facts = {"class": np.take(down, y), "predicted": np.take(across, x), "sequences": found}
    texts = [str(count) for count in found[filled]]
    return layers.panel(
        frame,
        layers.cells("Confusion", x, y, colours, facts, cell),
        *layers.numbers(x[filled], y[filled], texts, shades[filled], scale, cell),
    )
