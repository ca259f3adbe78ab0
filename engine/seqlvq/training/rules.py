"""The cost rules. Each gives the next costs, and says what one sample asks of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..alignment.table import align
from ..lvq.descent import Descent, free_entries
from ..lvq.gradient import PairSampler
from ..lvq.hebbian import hebbian_rates, hebbian_update
from .dissimilarities import Dissimilarity
from .snapshot import Snapshot
from .tables import Tables


class Learned(NamedTuple):
    """What a rule hands to the prototypes' part of an epoch."""

    dissimilarity: Dissimilarity
    coefficients: np.ndarray
    descent: Descent | None


@dataclass(frozen=True)
class CostRule:
    step: Callable[[Snapshot, Tables, np.random.Generator], Learned]
    slope: Callable[[Snapshot, int, np.ndarray], np.ndarray]
    """Given a training row and its loss's derivative by each prototype's distance: by how much it
    asks each cost to fall."""


def _keep(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    return Learned(last.model.dissimilarity, last.model.coefficients, last.descent)


def _free(last: Snapshot) -> np.ndarray:
    return free_entries(len(last.model.costs().matrix), last.settings.freeze)


def _sampler(last: Snapshot, n_jobs: int | None = None) -> PairSampler:
    alignment, experiment = last.model.alignment, last.experiment
    task = experiment.task
    owners = alignment.owners(task.labels[task.landmarks])
    return PairSampler(alignment.encode(experiment.train.sequences), task.landmarks, owners, n_jobs)


def _descend(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    settings, alignment, task = last.settings, last.model.alignment, last.experiment.task
    if settings.cost_rate == 0:
        return _keep(last, tables, rng)
    coefficients = last.model.coefficients
    if last.epoch == 0:  # the gradient needs fitted prototypes
        for _ in range(2):
            coefficients = tables.moved(coefficients, last.means, settings, rng)
    cost, pulls = task.cost(tables.space.held_out_distances(coefficients))
    gradient = _sampler(last, tables.n_jobs).cost_gradient(
        alignment, tables.saturation, pulls, coefficients, tables.distances.__getitem__, rng
    )
    # Descend on the logarithm of a loss that nears 0 when no call is close: clean data then
    # outweighs the prior, and noisy data, whose loss stays high, does not.
    loss = cost / task.weights.sum() * settings.sharpness / 2 + np.log(2) + 1e-4
    gradient *= max(settings.sharpness, 1) / loss
    current, free = alignment.matrices, _free(last)
    descent = last.descent or Descent.start(current)
    descent = descent.step(gradient, free, settings.cost_rate, settings.cost_prior)
    return Learned(alignment.with_matrices(descent.published(free, current)), coefficients, descent)


def _gradient_slope(last: Snapshot, row: int, own_pulls: np.ndarray) -> np.ndarray:
    model, train = last.model, last.experiment.train
    pulls = np.zeros((len(train), len(own_pulls)), np.float32)
    pulls[row] = own_pulls

    def table(rows: np.ndarray) -> np.ndarray:
        distinct, where = np.unique(rows, return_inverse=True)
        return model.landmark_distances([train.sequences[row] for row in distinct])[where]

    rng = np.random.default_rng([last.settings.seed, last.epoch, row])
    arguments = model.alignment, model.saturation, pulls, model.coefficients, table, rng
    return _sampler(last).brief().cost_gradient(*arguments).sum(axis=0) * _free(last)


def _hebbian(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    settings, model, experiment = last.settings, last.model, last.experiment
    if (last.epoch + 1) % settings.hebbian_every:
        return _keep(last, tables, rng)
    alignment, task = model.alignment, experiment.task
    costs, samples = alignment.matrices, alignment.encode(experiment.train.sequences)
    hebbian_update(
        costs,
        hebbian_rates(_free(last), settings.hebbian_rate),
        samples.codes,
        samples.offsets,
        rng.permutation(len(samples)),
        task.cost(model.plain_distances(tables.distances, tables.n_jobs))[1],
        task.landmarks[model.exemplars[:, 0]],
        alignment.owners(model.prototype_classes),
    )
    return Learned(alignment.with_matrices(costs), model.coefficients, None)


def _hebbian_slope(last: Snapshot, row: int, pulls: np.ndarray) -> np.ndarray:
    model, sequence = last.model, last.experiment.train.sequences[row]
    counts = np.zeros(model.costs().matrix.shape)
    for prototype in np.flatnonzero(pulls).tolist():
        exemplar, label = model.exemplar_sequences(prototype)[0], model.prototype_labels[prototype]
        counts += pulls[prototype] * align(sequence, exemplar, model.costs(label)).edit_counts
    return counts * hebbian_rates(_free(last), last.settings.hebbian_rate)


RULES = {
    "gradient": CostRule(_descend, _gradient_slope),
    "hebbian": CostRule(_hebbian, _hebbian_slope),
    "fixed": CostRule(_keep, _gradient_slope),
}
