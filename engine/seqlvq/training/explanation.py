"""Why a sequence is classified as it is, and what a training sample asks of the costs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import limits, markup
from ..alignment.table import Alignment, align
from ..data.alphabet import Symbols, as_sequences
from ..lvq import glvq
from .model import Model
from .rules import RULES
from .snapshot import Snapshot

HEAVIEST = 8


@dataclass(frozen=True, eq=False)
class Match:
    """A prototype, and a sequence's alignment with that prototype's nearest exemplar."""

    prototype: int
    label: Any
    distance: float  # to the prototype itself
    exemplar: Symbols
    alignment: Alignment | None  # None on a kernel


@dataclass(frozen=True)
class Share:
    """A landmark's part in d+ - d-; below 0, it speaks for w+."""

    landmark: int  # its position among the model's landmarks
    label: Any
    sequence: Symbols
    share: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """A sequence between the nearest prototype of its class (w+) and of another class (w-)."""

    predicted: Any
    right: Match
    wrong: Match
    mu: float  # (d+ - d-) / (|d+| + |d-|), below 0 when w+ wins
    shares: np.ndarray  # of each landmark; they add up to d+ - d-
    heaviest: tuple[Share, ...]  # the landmarks that weigh most, the sequence itself aside
    simulated: bool = False

    def _repr_html_(self) -> str:
        parts = []
        for match in (self.right, self.wrong):
            distance = f"The prototype of class {match.label} is at distance {match.distance:.3g}."
            parts.append(markup.line(distance, " Its exemplar: ", markup.sequence(match.exemplar)))
            if match.alignment:
                parts.append(match.alignment.as_html())
        rows = [(markup.sequence(s.sequence), s.label, f"{s.share:+.2g}") for s in self.heaviest]
        parts.append(markup.table(("landmark", "class", "share of d⁺ − d⁻"), rows))
        title = f"Predicted class {self.predicted}, μ = {self.mu:.2f}"
        return markup.card(title, *parts, simulated=self.simulated)


@dataclass(frozen=True, eq=False)
class Update:
    """One training sample's part in the next update of the costs."""

    explanation: Explanation
    cost: float  # Phi(mu)
    by_right: float  # its derivative by d+
    by_wrong: float  # and by d-
    push: np.ndarray  # over the snapshot's alphabet; above 0 where a cost is pushed up
    affine_push: np.ndarray  # the same for the opening and the extension


def explain(model: Model, sequence: Symbols, label: Any = None) -> Explanation:
    """Explain one sequence. Without a `label` that the model knows, the prediction stands in."""
    (sequence,) = as_sequences([sequence])
    limits.check_lengths([sequence])
    return _explain(model, sequence, label, model.dissimilarities([sequence]), [])


def explain_training(snapshot: Snapshot, row: int) -> Explanation:
    """Explain a training sample as `snapshot.train` scores it: as if it were held out."""
    train, task = snapshot.experiment.train, snapshot.experiment.task
    table, own = (
        snapshot.training_table(np.array([row])),
        task.groups[task.landmarks] == task.groups[row],
    )
    return _explain(snapshot.model, train.sequences[row], train.labels[row], table, own)


def explain_update(snapshot: Snapshot, row: int) -> Update:
    """What training sample `row` does to the costs of `snapshot`.

    Under the Hebbian rule `push` is the sample's step. Otherwise it is minus the gradient of the
    sample's own cost. In a blend, too, the costs learn from alignment alone.
    """
    snapshot = snapshot.unblended
    experiment, costs = snapshot.experiment, snapshot.model.costs()
    found = explain_training(snapshot, row)
    _, cost, *slopes = glvq.sample_cost(found.right.distance, found.wrong.distance, snapshot.loss)
    pulls = np.zeros(len(snapshot.model.spreads), np.float32)
    pulls[[found.right.prototype, found.wrong.prototype]] = slopes
    gradient = RULES[snapshot.settings.rule].slope(
        snapshot, row, pulls * experiment.task.weights[row]
    )
    push = costs.laid_over(-(gradient.matrix + gradient.matrix.T), experiment.train.alphabet)
    affine_push = -np.array([gradient.opening, gradient.extension])
    return Update(found, cost, slopes[0], slopes[1], push, affine_push)


def _explain(
    model: Model, sequence: Symbols, label: Any, table: np.ndarray, itself: Any
) -> Explanation:
    """`table` is the sequence's one row of dissimilarities, and `itself` marks its own columns."""
    distances = model.distances_from(table)[0]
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
    mu = glvq.sample_cost(right.distance, wrong.distance, glvq.Loss(0.0))[0]
    shares = _shares(model, table[0], right.prototype, wrong.prototype)
    weights, landmarks = np.abs(shares), model.landmarks
    weights[itself] = 0
    heaviest = tuple(
        Share(k, landmarks.labels[k : k + 1].item(), landmarks.sequences[k], float(shares[k]))
        for k in np.argsort(-weights, kind="stable")[:HEAVIEST].tolist()
        if weights[k] > 0
    )
    return Explanation(predicted, right, wrong, mu, shares, heaviest, landmarks.simulated)


def _shares(model: Model, row: np.ndarray, right: int, wrong: int) -> np.ndarray:
    """d+ - d- = sum_l (alpha+_l - alpha-_l) d_l - (spread+ - spread-), term by term.

    Both prototypes' coefficients sum to 1. So d_l may be measured from the row's mean, which
    leaves a landmark no share for being as far as any other, and the spreads may be shared out
    by the mean of the two coefficients.
    """
    plus, minus = model.coefficients[:, [right, wrong]].T.astype(float)
    spreads = float(model.spreads[right]) - float(model.spreads[wrong])
    return (plus - minus) * (row - row.mean()) - (plus + minus) / 2 * spreads
