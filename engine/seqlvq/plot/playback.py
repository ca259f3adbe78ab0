"""A run's matrix, curves and kernel matrix, with a slider over the epochs."""

from dataclasses import replace
from typing import Any

import holoviews as hv
import numpy as np

from ..palette import LIGHT
from ..progress import as_part
from ..training.history import History
from ..training.snapshot import Snapshot
from . import layers
from .accuracy import accuracy_lines, scores_at
from .backends import side_by_side
from .classes import similarities, similarity_panel, training_sample
from .frame import Scale
from .scoring import cost_scale, matrices_of, matrix_panel
from .sources import history_of

MOST_FRAMES = 31
MOST_ROWS = 120
SIDE = 256


def replay(run: Any) -> Any:
    """Plays a run. Saved as .html, it needs only a browser. A long run shows 31 of its epochs."""
    history = history_of(run)
    snapshots = _frames(history)
    films = [_curves(history, snapshots), _kernel_matrices(snapshots)]
    if history.last.model.kernel is None:
        films.insert(0, _scoring_matrices(snapshots))
    epochs = [snapshot.epoch for snapshot in snapshots]
    maps = [hv.HoloMap(dict(zip(epochs, film, strict=True)), "Epoch") for film in films]
    return side_by_side(maps)


def _frames(history: History) -> list[Snapshot]:
    """Every epoch at the start, where most happens, and ever fewer later on."""
    kept = history.snapshots
    if len(kept) <= MOST_FRAMES:
        return kept
    skipped = np.linspace(0, 1, MOST_FRAMES) ** 3 * (len(kept) - MOST_FRAMES)
    return [kept[k + round(extra)] for k, extra in enumerate(skipped)]


def _scoring_matrices(snapshots: list[Snapshot]) -> list[Any]:
    matrices = [matrices_of(snapshot, most_classes=0)[0] for snapshot in snapshots]
    scale = cost_scale(matrices)
    return [matrix_panel(matrix, scale, room=SIDE) for matrix in matrices]


def _kernel_matrices(snapshots: list[Snapshot]) -> list[Any]:
    sample = training_sample(snapshots[0], most=MOST_ROWS)
    found: list[tuple[str, np.ndarray, Scale]] = []
    for count, snapshot in enumerate(snapshots):
        with as_part("Replaying", count, len(snapshots)):
            constant = found and snapshot.model.kernel is not None
            found.append(found[0] if constant else similarities(snapshot, sample))
    scales = [scale for _, _, scale in found]
    scale = replace(scales[0], low=min(s.low for s in scales), high=max(s.high for s in scales))
    labels = snapshots[0].model.classes
    return [
        similarity_panel(title, sample, labels, values, scale, SIDE) for title, values, _ in found
    ]


def _curves(history: History, snapshots: list[Snapshot]) -> list[Any]:
    frame, lines = accuracy_lines(history, SIDE, SIDE)
    panels = []
    for snapshot in snapshots:
        epoch, part = snapshot.epoch, "Test" if snapshot.test else "Training"
        title = f"{part} accuracy: {(snapshot.test or snapshot.train).accuracy:.1%}"
        cursor = layers.line("Cursor", [epoch] * 2, [frame.y.start, frame.y.end], LIGHT["line"])
        panels.append(
            layers.panel(replace(frame, title=title), cursor, *lines, scores_at(history, epoch))
        )
    return panels
