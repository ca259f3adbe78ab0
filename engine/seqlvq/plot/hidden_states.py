"""An HMM: its emissions, its transitions, and its states along one sequence."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data.alphabet import Symbols, as_sequences
from ..data.dataset import Dataset
from ..errors import InputError
from ..kernels.base import Kernel
from ..kernels.hmm import HMM
from ..layout.grids import MOST_SYMBOLS, emissions_over
from ..layout.words import brief, symbol_name
from ..palette import KERNEL_PALETTE
from . import layers
from .backends import side_by_side
from .frame import LEAST_CELL, Axis, Frame, Scale, cell_size
from .sources import model_of, note_on

SCALE = Scale("probability", KERNEL_PALETTE, 0, 1)
MOST_HEIGHT = 650
MOST_WIDTH = 520


def hmm(source: Any, sequence: Symbols | None = None, *, data: Dataset | None = None) -> Any:
    """A fitted `HMM`, or that of a kernel or of a run on one; and its states along a `sequence`.

    `data` names the data that it was fitted on, and gives the order of the symbols.
    """
    if not isinstance(source, HMM | Kernel):
        model = model_of(source)
        source, data = model.kernel, model.landmarks if data is None else data
    fitted = getattr(source, "hmm_", source)
    if not (isinstance(fitted, HMM) and hasattr(fitted, "model_")):
        raise InputError("This figure needs a fitted HMM, or a kernel or a run that rests on one.")
    order = dict.fromkeys([*(data.alphabet if data else ()), *fitted.alphabet_])
    symbols, emissions = emissions_over(fitted, order)
    kept = np.sort(np.argsort(-emissions.sum(axis=0), kind="stable")[:MOST_SYMBOLS])
    remark = f"the {len(kept)} likeliest of {len(symbols):,}" if len(kept) < len(symbols) else ""

    states, note = fitted.n_states_, note_on(data)
    cell = cell_size(max(states, len(kept)), 300, most=max(56, 160 / states))
    height = max(min(cell * states, MOST_HEIGHT), 60)
    x = _named("symbol", [symbols[k] for k in kept])
    panels = [
        _panel("Emissions", note_on(data, remark), emissions[:, kept], x, cell * len(kept), height)
    ]
    x, side = Axis.counting("next state", states), max(height, 160)
    panels.append(_panel("Transitions", note, fitted.transitions_, x, side, side, sequence is None))
    if sequence is not None:
        (sequence,) = as_sequences([sequence])
        if not len(sequence):
            raise InputError("An empty sequence has no states.")
        width = float(np.clip(cell * len(sequence), 160, MOST_WIDTH))
        x = Axis.counting("position in the sequence", len(sequence))
        if width / len(sequence) >= LEAST_CELL:
            x = _named("sequence", sequence)
        along = fitted.posteriors([sequence])[0].T
        panels.append(_panel("States along a sequence", note, along, x, width, height, True))
    return side_by_side(panels)


def _named(title: str, symbols: Sequence[str]) -> Axis:
    places = np.arange(len(symbols)) + 0.5
    return Axis.named(title, 0, len(symbols), places, map(symbol_name, symbols))


def _panel(
    title: str,
    note: str,
    values: np.ndarray,
    x: Axis,
    width: float,
    height: float,
    bar: bool = False,
) -> Any:
    """A row for each state."""
    y = Axis.counting("state", len(values), downwards=True)
    drawn = [layers.image(title.split()[0], values, SCALE)]
    if (cell := min(height / len(values), width / values.shape[1])) > LEAST_CELL:
        rows, columns = np.nonzero(values >= 0.005)
        texts = [brief(value, cell > 44) for value in values[rows, columns].tolist()]
        drawn.extend(
            layers.numbers(columns + 0.5, rows + 0.5, texts, values[rows, columns], SCALE, cell)
        )
    return layers.panel(Frame(title, note, width, height, x, y, (), SCALE if bar else None), *drawn)
