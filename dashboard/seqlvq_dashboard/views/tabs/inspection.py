"""The slow work behind the Alignment tab: a verdict, and one of the alignments behind it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

import seqlvq
from seqlvq.data import Symbols

from ...session.state import State
from ..parts.words import number

if TYPE_CHECKING:
    from seqlvq import Alignment, Explanation

LONGEST = 2000  # symbols; the table of a longer pair is too large to keep for every epoch


@dataclass(frozen=True)
class Pair:
    """The selected sequence beside a training row. There is no alignment on a kernel."""

    row: int
    other: Symbols
    alignment: Alignment | None = None
    note: str = ""
    cloud: np.ndarray | None = None


@dataclass(frozen=True)
class Inspection:
    sequence: Symbols
    label: Any
    predicted: Any
    explanation: Explanation | None = None  # None if the sequences are too long
    pair: Pair | None = None


def inspect(state: State) -> Inspection:
    (sequence, label), model, selection = state.selected(), state.snapshot.model, state.selection
    if too_long(state, sequence):
        if label is None:
            return Inspection(sequence, label, model.predict([sequence]).tolist()[0])
        predicted = state.rows(selection.part)[2][selection.row]
        return Inspection(sequence, label, model.classes.tolist()[predicted])
    if state.selects_training():
        found = seqlvq.explain_training(state.snapshot, selection.row)
    else:
        found = seqlvq.explain(model, sequence, label)
    row = selection.partner
    if state.landmark is not None or row is None:
        heaviest = found.heaviest[0].landmark if found.heaviest else 0
        landmark = heaviest if state.landmark is None else state.landmark
        row = int(state.history.experiment.task.landmarks[landmark])
    return Inspection(sequence, label, found.predicted, found, _pair(state, sequence, row))


def too_long(state: State, sequence: Symbols) -> bool:
    model = state.snapshot.model
    longest = max(len(model.landmarks.sequences[k]) for k in model.exemplars[:, 0])
    return model.kernel is None and len(sequence) * longest > LONGEST**2


def _pair(state: State, sequence: Symbols, row: int) -> Pair:
    model, other = state.snapshot.model, state.train.sequences[row]
    if model.kernel is not None or len(sequence) * len(other) > LONGEST**2:
        return Pair(row, other)
    learned, start = (
        seqlvq.align(sequence, other, costs.including(sequence))
        for costs in (model.costs(state.train.labels[row]), state.history.start_costs)
    )
    shown, cloud = start if state.starting_costs else learned, None
    beta = state.cloud_beta or state.history.start_settings.beta
    if beta and not shown.costs.affine:  # soft alignment is global
        cloud = seqlvq.soft_align(sequence, other, shown.costs, beta).cloud
    note = f"distance {number(learned.distance)}, at start {number(start.distance)}"
    if model.alignment.normalise:
        now, before = (number(one.normalised_distance) for one in (learned, start))
        note += f"; normalised {now}, at start {before}"
    return Pair(row, other, shown, note, cloud)
