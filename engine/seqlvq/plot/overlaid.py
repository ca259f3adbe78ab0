"""Several runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from . import layers
from .accuracy import WIDTH, accuracy_axis, epoch_axis, kept_epochs
from .backends import side_by_side
from .colours import RUN_COLOURS
from .frame import Frame, Key
from .sources import history_of, note_on
from .text import printable

PARTS = {"train": "held-out training accuracy", "test": "test accuracy"}


def runs(
    named: Mapping[Any, Any], *, part: str = "train", colours: Sequence[str] = RUN_COLOURS
) -> Any:
    """The accuracy of named runs by epoch.

    It is that of the training rows as if held out, by which one may choose among the runs.
    `part="test"` shows the test accuracy, which a choice would spoil.
    """
    if not isinstance(named, Mapping) or not named:
        raise InputError("Expected a mapping of names to runs.")
    if part not in PARTS:
        raise InputError(f'part must be "train" or "test", not {part!r:.40}.')
    limits.check(len(named), len(colours), "runs in a figure", "Leave some out.")
    histories = {printable(name): history_of(run) for name, run in named.items()}
    drawn, keys, lowest, highest = [], [], 1.0, 0.0
    for (name, history), colour in zip(histories.items(), colours, strict=False):
        epochs = kept_epochs(history)
        values = history.curves[part][epochs]
        if np.isnan(values).all():
            raise InputError(f"{name} has no test data.")
        facts: dict[str, Any] = {"run": [name] * len(epochs), "epoch": epochs}
        facts["accuracy"] = [f"{value:.1%}" for value in values]
        drawn.append(layers.line("Run", epochs, values, colour, **facts))
        drawn.append(layers.dots("Last", [(epochs[-1], values[-1])], colour, 8))
        keys.append(Key(name, colour, "solid"))
        lowest, highest = min(lowest, np.nanmin(values)), max(highest, np.nanmax(values))

    notes = (note_on(h.train, simulated=h.experiment.simulated) for h in histories.values())
    note = "; ".join(filter(None, dict.fromkeys(notes)))
    x = epoch_axis(max(history.last.epoch for history in histories.values()))
    y = accuracy_axis(PARTS[part], lowest, highest)
    frame = Frame(PARTS[part].capitalize(), note, WIDTH, 260, x, y, keys)
    return side_by_side([layers.panel(frame, *drawn)])
