"""A run's accuracy and loss over the epochs."""

from typing import Any

import numpy as np

from ..layout.scales import shows_chance
from ..palette import LIGHT
from ..training.history import History
from . import layers
from .backends import side_by_side
from .frame import Axis, Frame, Key
from .sources import history_of, note_on

MOST_POINTS = 1000
WIDTH = 400
LINES = {
    "test": Key("test", LIGHT["accent"], "solid"),
    "train": Key("training", LIGHT["warm"], "solid"),
    "fixed_test": Key("test, fixed costs", LIGHT["accent"], "dashed"),
    "fixed_train": Key("training, fixed costs", LIGHT["warm"], "dashed"),
}
MAJORITY = Key("chance", LIGHT["muted"], "dotted")
CHANGE = Key("changed by hand", LIGHT["good"], "dotted")


def curves(run: Any, *, loss: bool = True) -> Any:
    """Accuracy by epoch, beside that of fixed costs; and below it the loss, with `loss`."""
    history = history_of(run)
    frame, lines = accuracy_lines(history)
    panels = [layers.panel(frame, *lines, scores_at(history, history.last.epoch))]
    return side_by_side([*panels, _loss_panel(history)] if loss else panels, columns=1)


def epoch_axis(last: int) -> Axis:
    return Axis("epoch", -0.02 * max(last, 1), 1.02 * max(last, 1), "whole")


def accuracy_axis(title: str, lowest: float, highest: float = 1) -> Axis:
    """From a round value below `lowest` to one above `highest`."""
    low, high = max(np.floor(lowest * 20 - 0.1) / 20, 0), min(np.ceil(highest * 20 + 0.1) / 20, 1)
    margin = (high - low) / 30
    return Axis(title, min(low, lowest - margin), high + margin, "percent", grid=True)


def accuracy_lines(
    history: History, width: float = WIDTH, height: float = 260
) -> tuple[Frame, list[Any]]:
    found, epochs = history.curves, kept_epochs(history)
    measured = {name: key for name, key in LINES.items() if not np.isnan(found[name]).all()}
    majority = (history.last.test or history.last.train).majority_rate
    lowest = min(np.nanmin(found[name]) for name in measured)
    x, keys, lines, remark = epoch_axis(history.last.epoch), list(measured.values()), [], ""
    if not shows_chance(lowest, majority):
        remark = f"chance {majority:.1%}"
    else:
        lowest = min(lowest, majority)
        lines = [
            layers.line("Majority", [x.start, x.end], [majority] * 2, MAJORITY.colour, "dotted")
        ]
        keys.append(MAJORITY)
    y = accuracy_axis("accuracy", lowest)
    if changed := sorted({change.epoch for change in history.changes}):
        heights = np.tile([y.start, y.end, np.nan], len(changed))
        lines.append(
            layers.line("Changes", np.repeat(changed, 3), heights, CHANGE.colour, "dotted")
        )
        keys.append(CHANGE)
    for name, key in reversed(measured.items()):
        values = found[name][epochs]
        facts = {"epoch": epochs, "accuracy": [f"{value:.1%}, {key.name}" for value in values]}
        lines.append(layers.line(name.capitalize(), epochs, values, key.colour, key.shape, **facts))
    note = note_on(history.train, remark, simulated=history.experiment.simulated)
    return Frame("Accuracy", note, width, height, x, y, keys), lines


def scores_at(history: History, epoch: int) -> Any:
    """A dot on the training curve and on the test curve."""
    names = ["train", "test"] if history.test else ["train"]
    points = [(epoch, history.curves[name][epoch]) for name in names]
    return layers.dots("Epoch", points, [LINES[name].colour for name in names], 8)


def kept_epochs(history: History) -> np.ndarray:
    last = history.last.epoch
    return np.unique(np.r_[0 : last : 1 + last // MOST_POINTS, last])


def _loss_panel(history: History) -> Any:
    epochs = kept_epochs(history)
    values = history.curves["cost"][epochs]
    low, high = min(np.nanmin(values), 0), max(np.nanmax(values), 0)
    margin = (high - low) / 12 or 1
    y = Axis("mean loss", low - margin, high + margin, grid=True)
    note = note_on(history.train, "training sequences")
    return layers.panel(
        Frame("Loss", note, WIDTH, 120, epoch_axis(history.last.epoch), y),
        layers.line("Loss", epochs, values, LIGHT["ink"], epoch=epochs, loss=values),
        layers.dots("Epoch", [(epochs[-1], values[-1])], LIGHT["ink"], 8),
    )
