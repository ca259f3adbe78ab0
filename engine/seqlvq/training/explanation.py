"""Why a sequence is classified as it is, and what a training sample asks of the costs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..alignment.table import Alignment, align
from ..data.alphabet import Symbols
from ..lvq import glvq
from ..lvq.prototypes import head_starts
from .model import Model
from .rules import RULES
from .snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Match:
    """A prototype, and a sequence's alignment with that prototype's nearest exemplar."""

    prototype: int
    label: Any
    distance: float  # to the prototype itself
    exemplar: Symbols
    alignment: Alignment | None  # None on a kernel


@dataclass(frozen=True, eq=False)
class Explanation:
    """A sequence between the nearest prototype of its class (w+) and of another class (w-)."""

    predicted: Any
    right: Match
    wrong: Match
    mu: float  # (d+ - d-) / (|d+| + |d-|), below 0 when w+ wins


@dataclass(frozen=True, eq=False)
class Update:
    """One training sample's part in the next update of the costs."""

    explanation: Explanation
    cost: float  # Phi(mu)
    by_right: float  # its derivative by d+
    by_wrong: float  # and by d-
    push: np.ndarray  # over the snapshot's alphabet; above 0 where a cost is pushed up


def explain(model: Model, sequence: Symbols, label: Any = None) -> Explanation:
    """Explain one sequence. Without a `label` that the model knows, the prediction stands in."""
    return _explain(model, sequence, label, model.prototype_distances([sequence])[0])


def explain_update(snapshot: Snapshot, row: int) -> Update:
    """What training sample `row` does to the costs of `snapshot`.

    Under the Hebbian rule `push` is the sample's step. Otherwise it is minus the gradient of the
    sample's own cost, estimated as in training: from sampled pairs, and with the sample taken to
    be as far from itself as from its nearest neighbour.
    """
    model, settings, experiment = snapshot.model, snapshot.settings, snapshot.experiment
    train, task, alphabet = experiment.train, experiment.task, model.costs().alphabet
    hebbian, sequence = settings.rule == "hebbian", train.sequences[row]
    aligned = model.landmark_distances([sequence])
    if hebbian:
        distances = model.plain_distances(aligned)[0]
    else:  # as in `Space.held_out_distances`
        saturated = model.saturation(aligned)
        for column in np.flatnonzero(task.landmarks == row):
            saturated[:, column] += head_starts(saturated, np.array([column]))
        distances = model.distances_from(saturated)[0]
    found = _explain(model, sequence, train.labels[row], distances)
    sharpness = float(settings.sharpness)
    _, cost, *slopes = glvq.sample_cost(found.right.distance, found.wrong.distance, sharpness)
    pulls = np.zeros(len(distances), np.float32)
    pulls[[found.right.prototype, found.wrong.prototype]] = slopes
    gradient = RULES[settings.rule].slope(snapshot, row, pulls * task.weights[row])
    codes = alphabet.encode([list(train.alphabet)], unknown=True).codes
    padded = np.insert(np.insert(-(gradient + gradient.T), -1, 0, axis=0), -1, 0, axis=1)
    return Update(found, cost, slopes[0], slopes[1], padded[np.ix_([*codes, -1], [*codes, -1])])


def _explain(model: Model, sequence: Symbols, label: Any, distances: np.ndarray) -> Explanation:
    classes, labels = model.classes.tolist(), model.prototype_labels.tolist()
    predicted = labels[distances.argmin()]
    code = classes.index(label if label in classes else predicted)

    def match(prototype: int) -> Match:
        exemplar, alignment = model.exemplar_sequences(prototype)[0], None
        if model.kernel is None:
            alignment = align(
                sequence, exemplar, model.costs(labels[prototype]).including(sequence)
            )
        return Match(prototype, labels[prototype], float(distances[prototype]), exemplar, alignment)

    right, wrong = map(match, glvq.winners(distances, code, model.prototype_classes))
    return Explanation(
        predicted, right, wrong, glvq.sample_cost(right.distance, wrong.distance, 0.0)[0]
    )
