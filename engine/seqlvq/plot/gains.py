"""Paired differences with their intervals: of a `Comparison`, and of a `Tuning`."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..palette import LIGHT
from ..selection.basis import in_words, written
from ..selection.differences import Difference
from ..selection.tuning import Tuning
from . import layers
from .accuracy import WIDTH
from .backends import side_by_side
from .frame import ROW, Axis, Frame, Key
from .text import printable, spaced

GAIN = Key("clear gain", LIGHT["good"], "circle")
LOSS = Key("clear loss", LIGHT["bad"], "circle")
UNCLEAR = Key("not clear", LIGHT["muted"], "circle")


class Gain(NamedTuple):
    name: str
    difference: Difference
    clear: bool


def tuning(found: Tuning) -> Any:
    """What `seqlvq.tune` found: the gain of each single change, and of the best on fresh folds."""
    if not isinstance(found, Tuning):
        raise InputError(f"Expected the result of seqlvq.tune, not {type(found).__name__}.")
    if not found.effects:
        raise InputError("The search tried no other settings, so there is nothing to draw.")
    gains = [
        Gain(f"{spaced(one.setting)} {written(one.value)}", one.gain, one.mattered)
        for one in found.effects
    ]
    note = str(found.basis)
    if found.gain:
        note += f" · the best: {in_words(found.best)}"
        gains.append(Gain("the best, on fresh folds", found.gain, found.won))
    return side_by_side([gains_panel("What each change gains", note, gains)])


def gains_panel(title: str, note: str, gains: list[Gain]) -> Any:
    """A row for each gain, in percentage points. An interval that spans 0 is no clear gain."""
    bottom, reach = len(gains) - 0.4, [0.0]
    drawn = [layers.line("Zero", [0, 0], [-0.6, bottom], LIGHT["ink"], "dotted")]
    for row, (name, difference, clear) in enumerate(gains):
        low, mean, high = 100 * np.array([difference.low, difference.mean, difference.high])
        colour = UNCLEAR.colour
        if clear and not low <= 0 <= high:
            colour = GAIN.colour if mean > 0 else LOSS.colour
        drawn.append(layers.line("Interval", [low, high], [row] * 2, colour))
        drawn.append(layers.dots("Gain", [(mean, row)], colour, 9, gain=[f"{name}: {difference}"]))
        reach += [low, high]
    margin = np.ptp(reach) / 12 or 1
    x = Axis("gain in points", min(reach) - margin, max(reach) + margin, grid=True)
    y = Axis.named("", bottom, -0.6, range(len(gains)), (gain.name for gain in gains))
    height = max(ROW * len(gains), 70)
    frame = Frame(title, printable(note, None), WIDTH, height, x, y, [GAIN, UNCLEAR, LOSS])
    return layers.panel(frame, *drawn)
