"""Choosing among global, affine and local alignment, on training rows alone.

Each start is judged before anything is learned, by kernel ridge regression on its distances. That
has exact leave-one-out predictions in closed form, which prototypes have not.
"""

from dataclasses import replace

import numpy as np

from ..alignment.pairwise import distance_matrix
from ..lvq.saturation import Saturation
from ..progress import tracked_map
from ..threads import serial_blas
from .experiment import Experiment
from .settings import Settings
from .starting_costs import Start, candidate_starts

FEWEST_ROWS, MOST_ROWS = 150, 600  # that are judged on, if there are that many
_LOCALITY = 1.5  # the learner's default
_RIDGES = np.array([0.03, 0.15, 0.7, 3.0], np.float32)  # in units of the kernel's variance
_GAINS = np.array([0, *np.geomspace(1, 32, 11)], np.float32)  # from predictions to log odds

_SEPARATED = 0.05  # a log loss below which global alignment already tells the classes apart

# What it takes to leave global alignment: a log loss that is lower by both of these.
_LEAST_SHARE = 0.02
_STANDARD_ERRORS = 1.65  # of the paired difference; one-sided 95%


def choose_start(experiment: Experiment, settings: Settings, n_jobs: int | None) -> Start:
    """The one start that the settings allow, or else global unless another is clearly better."""
    starts = candidate_starts(experiment.train.sequences, experiment.symbols, settings)
    if len(starts) == 1:
        return starts[0]
    rows = _judged_rows(experiment)
    sequences = [experiment.train.sequences[row] for row in rows]
    labels, weights = experiment.task.labels[rows], experiment.task.weights[rows]
    weights = weights / (weights.sum() or 1)

    def judge(start: Start) -> np.ndarray:
        distances = distance_matrix(
            start.costs.alphabet.encode(sequences),
            None,
            start.costs.coded,
            normalise=settings.normalise,
            dtype=np.float32,
            n_jobs=n_jobs,
        )
        return leave_one_out_losses(_kernel(distances, settings.normalise), labels, weights)

    with serial_blas():
        losses = tracked_map("Choosing the alignment", judge, starts, n_jobs)
    means = [float(weights @ loss) for loss in losses]
    better = [k for k in range(len(starts)) if _clearly_lower(losses[k], losses[0], weights)]
    judged = f"on {len(rows):,} training sequences"
    if not better or means[0] < _SEPARATED:
        reason = f"Global alignment was kept, as no other was clearly better {judged}."
        return replace(starts[0], reason=reason)
    best = min(better, key=means.__getitem__)
    title, rival = starts[best].title, "global alignment with equal costs"
    reason = (
        f"{title[0].upper()}{title[1:]} was chosen, as it was clearly better {judged} than "
        f"{rival if starts[best].matrix else starts[0].title} "
        f"(leave-one-out log loss {means[best]:.2f} against {means[0]:.2f})."
    )
    return replace(starts[best], reason=reason)


def _judged_rows(experiment: Experiment) -> np.ndarray:
    """Distinct training rows: so many that their pairs are a quarter of those in an epoch.

    They do not depend on the seed, so that all seeds start alike.
    """
    task = experiment.task
    quarter = int(np.sqrt(len(task.labels) * len(task.landmarks)) / 2)
    distinct = np.random.default_rng(0).permutation(np.unique(task.groups))
    return distinct[: np.clip(quarter, FEWEST_ROWS, MOST_ROWS)]


def _kernel(distances: np.ndarray, normalised: bool) -> np.ndarray:
    """The similarities that prototypes would learn on: 1 less the levelled distances."""
    others = np.where(np.eye(len(distances), dtype=bool), distances.max(), distances)
    saturation = Saturation.of(float(distances.mean()) or 1.0, others.min(1), _LOCALITY, normalised)
    return 1 - saturation((distances + distances.T) / 2, n_jobs=1)


def leave_one_out_losses(kernel: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row's log loss when it is left out, under the ridge and gain that suit all rows best.

    The (rows, rows) `kernel` regresses on the classes' indicators. A prediction, times the gain,
    is added to the logarithms of the classes' shares; so a gain of 0 knows only those shares.
    """
    indicators = (labels[:, None] == np.unique(labels)).astype(np.float32)
    shares = indicators.mean(axis=0)
    variance = kernel.diagonal().mean() - kernel.mean() or 1.0
    predictions = leave_one_out_predictions(kernel / variance, indicators - shares, _RIDGES)
    losses = []
    for predicted in predictions:
        odds = shares * np.exp(_GAINS[:, None, None] * predicted.clip(-1, 1))
        losses.extend(np.log(odds.sum(axis=2) / (odds * indicators).sum(axis=2)))
    return min(losses, key=lambda loss: weights @ loss)


def leave_one_out_predictions(
    kernel: np.ndarray, targets: np.ndarray, ridges: np.ndarray
) -> list[np.ndarray]:
    """For each ridge, what a fit on all other rows predicts of each row of `targets`.

    With G the inverse of kernel + ridge, that is target_i - (G targets)_i / G_ii. Alignment gives
    no true kernel, so negative eigenvalues count as 0.
    """
    values, vectors = np.linalg.eigh(kernel)
    rotated, squares = vectors.T @ targets, vectors**2
    inverses = [1 / (values.clip(0) + ridge) for ridge in ridges]
    return [targets - vectors @ (g[:, None] * rotated) / (squares @ g)[:, None] for g in inverses]


def _clearly_lower(losses: np.ndarray, reference: np.ndarray, weights: np.ndarray) -> bool:
    gains = reference - losses
    gain = weights @ gains
    error = np.sqrt(weights**2 @ (gains - gain) ** 2)
    return gain > max(_LEAST_SHARE * (weights @ reference), _STANDARD_ERRORS * error)
