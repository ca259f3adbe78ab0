"""The weights of a blend over the epochs."""

from typing import Any

from ..errors import InputError
from ..palette import BLEND_COLOURS
from ..training.blend import BLEND_PARTS
from . import layers
from .accuracy import WIDTH, epoch_axis
from .frame import Axis, Frame, Key
from .sources import history_of, note_on


def blend(run: Any) -> Any:
    """The weight of each part of a run's blend, epoch by epoch."""
    history = history_of(run)
    if not (curves := history.weights):
        raise InputError("This run has no blend; train it with blend=True.")
    epochs, keys, marks = curves["epoch"], [], []
    for (name, part), colour in zip(BLEND_PARTS.items(), BLEND_COLOURS, strict=True):
        weights = curves[name]
        keys.append(Key(f"{name} ({part.sees})", colour, "solid"))
        texts = [f"{weight:.0%}, {name}" for weight in weights]
        marks.append(
            layers.line(name.capitalize(), epochs, weights, colour, epoch=epochs, weight=texts)
        )
    ends = [(epochs[-1], curves[name][-1]) for name in BLEND_PARTS]
    axes = epoch_axis(history.last.epoch), Axis("weight", -0.02, 1.02, "percent", grid=True)
    note = note_on(history.train, simulated=history.experiment.simulated)
    frame = Frame("Weights of the blend", note, WIDTH, 260, *axes, keys)
    return layers.panel(frame, *marks, layers.dots("Epoch", ends, BLEND_COLOURS, 8))
