"""The cost rules. Each gives the next costs, and says what one sample asks of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..alignment.table import align
from ..lvq.descent import Descent, free_entries
from ..lvq.gradient import EPOCH, GLANCE, Budget, Pairs
from ..lvq.hebbian import hebbian_rates, hebbian_update
from ..lvq.prototypes import Prototypes
from .dissimilarities import Dissimilarity
from .snapshot import Snapshot
from .tables import Tables


class Learned(NamedTuple):
    """What a rule hands to the prototypes' part of an epoch."""

    dissimilarity: Dissimilarity
    prototypes: Prototypes
    descent: Descent | None


@dataclass(frozen=True)
class CostRule:
    step: Callable[[Snapshot, Tables, np.random.Generator], Learned]
    slope: Callable[[Snapshot, int, np.ndarray], np.ndarray]
    """Given a training row and its loss's derivative by each prototype's distance: by how much it
    asks each cost to fall."""


def _keep(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    return Learned(last.model.dissimilarity, last.prototypes, last.descent)


def _free(last: Snapshot) -> np.ndarray:
    size, used = len(last.model.symbols) + 1, len(last.experiment.symbols)
    return free_entries(size, used, last.settings.freeze)


def _hebbian_rates(last: Snapshot) -> np.ndarray:
    """Pulls are by the dissimilarity; the saturation's usual slope turns them into costs."""
    rate = last.settings.hebbian_rate * last.model.saturation.usual_slope
    return hebbian_rates(_free(last), rate, len(last.experiment.symbols))


def gradient_at(
    last: Snapshot,
    coefficients: np.ndarray,
    pulls: np.ndarray,
    distances: Callable[[np.ndarray], np.ndarray],
    rng: np.random.Generator,
    budget: Budget,
    n_jobs: int | None = None,
) -> np.ndarray:
    """(matrices, K+1, K+1): the derivative by the costs of a loss with these `pulls`."""
    alignment, task = last.model.alignment, last.experiment.task
    pairs = Pairs(
        alignment.encode(last.experiment.train.sequences),
        task,
        alignment.owners(task.labels[task.landmarks]),
        alignment.matrices,
        alignment.beta,
        n_jobs,
    )
    return pairs.gradient(pulls, coefficients, last.model.saturation, distances, budget, rng)


def _descend(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    settings, alignment = last.settings, last.model.alignment
    if settings.cost_rate == 0:
        return _keep(last, tables, rng)
    prototypes = last.prototypes
    if last.epoch == 0:  # the gradient needs fitted prototypes
        prototypes = tables.moved(prototypes, settings, rng)
    coefficients, distances = prototypes.coefficients, tables.distances.__getitem__
    pulls = tables.log_pulls(coefficients)
    gradient = gradient_at(last, coefficients, pulls, distances, rng, EPOCH, tables.n_jobs)
    current, free = alignment.matrices, (len(last.experiment.symbols), settings.freeze)
    descent = last.descent or Descent.start(current)
    descent = descent.step(gradient, *free, settings.cost_rate, settings.cost_prior)
    return Learned(alignment.with_matrices(descent.published(*free, current)), prototypes, descent)


def _gradient_slope(last: Snapshot, row: int, own_pulls: np.ndarray) -> np.ndarray:
    model, train = last.model, last.experiment.train
    pulls = np.zeros((len(train), len(own_pulls)), np.float32)
    pulls[row] = own_pulls

    def table(rows: np.ndarray) -> np.ndarray:
        return model.landmark_distances(train.take(rows).sequences)

    rng = last.settings.generator(last.epoch, row)
    gradient = gradient_at(last, model.coefficients, pulls, table, rng, GLANCE)
    return gradient.sum(axis=0) * _free(last)


def _hebbian(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    settings, model, experiment = last.settings, last.model, last.experiment
    if (last.epoch + 1) % settings.hebbian_every:
        return _keep(last, tables, rng)
    alignment, task = model.alignment, experiment.task
    costs, samples = alignment.matrices, alignment.encode(experiment.train.sequences)
    hebbian_update(
        costs,
        _hebbian_rates(last),
        samples.codes,
        samples.offsets,
        rng.permutation(len(samples)),
        tables.space.cost(tables.held_out_distances(model.coefficients))[1],
        task.landmarks[model.exemplars[:, 0]],
        alignment.owners(model.prototype_classes),
    )
    return Learned(alignment.with_matrices(costs), last.prototypes, None)


def _hebbian_slope(last: Snapshot, row: int, pulls: np.ndarray) -> np.ndarray:
    model, sequence = last.model, last.experiment.train.sequences[row]
    counts = np.zeros(model.costs().matrix.shape)
    for prototype in np.flatnonzero(pulls).tolist():
        exemplar, label = model.exemplar_sequences(prototype)[0], model.prototype_labels[prototype]
        counts += pulls[prototype] * align(sequence, exemplar, model.costs(label)).edit_counts
    return counts * _hebbian_rates(last)


RULES = {
    "gradient": CostRule(_descend, _gradient_slope),
    "hebbian": CostRule(_hebbian, _hebbian_slope),
    "fixed": CostRule(_keep, _gradient_slope),
}
