"""The cost rules. Each gives the next costs, and says what one sample asks of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..alignment.costs import CodedCosts
from ..alignment.table import align
from ..lvq.descent import Descent, free_costs, free_entries
from ..lvq.gradient import GLANCE, TableGradient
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
    slope: Callable[[Snapshot, int, np.ndarray], CodedCosts]
    """Given a training row and its loss's derivative by each prototype's distance: by how much it
    asks each cost to fall."""


def _keep(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    return Learned(last.model.dissimilarity, last.prototypes, last.descent)


def _descend(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    settings, dissimilarity = last.settings, last.model.dissimilarity
    if settings.cost_rate == 0:
        return _keep(last, tables, rng)
    prototypes = last.prototypes
    if last.epoch == 0:  # the gradient needs fitted prototypes
        prototypes = tables.moved(prototypes, settings, rng)
    gradient = tables.gradient(prototypes.coefficients, rng)
    current, free = dissimilarity.parameters, (len(last.experiment.symbols), settings.freeze)
    descent = last.descent or Descent.start(current)
    descent = descent.step(gradient, *free, settings.cost_rate, settings.cost_prior)
    learned = dissimilarity.with_parameters(descent.published(*free, current))
    return Learned(learned, prototypes, descent)


def _gradient_slope(last: Snapshot, row: int, own_pulls: np.ndarray) -> CodedCosts:
    model, experiment, train = last.model, last.experiment, last.experiment.train
    pulls = np.zeros((len(train), len(own_pulls)), np.float32)
    pulls[row] = own_pulls

    def parts(rows: np.ndarray) -> list[np.ndarray]:
        return [model.landmark_distances(train.take(rows).sequences)]

    by_table = TableGradient(
        train.sequences, experiment.task, pulls, model.coefficients, model.saturation, parts, GLANCE
    )
    gradient = model.dissimilarity.gradient(by_table, last.settings.generator(last.epoch, row))
    free = free_costs(model.dissimilarity.parameters, len(experiment.symbols), last.settings.freeze)
    return CodedCosts.of((gradient * free).sum(axis=0))


def _hebbian_rates(last: Snapshot) -> np.ndarray:
    """Pulls are by the dissimilarity; its usual slope turns them into costs."""
    model, used = last.model, len(last.experiment.symbols)
    slope = model.saturation.usual_slope * model.alignment.usual_slope(model.landmarks.sequences)
    free = free_entries(len(model.symbols) + 1, used, last.settings.freeze)
    return hebbian_rates(free, last.settings.hebbian_rate * slope, used)


def _hebbian(last: Snapshot, tables: Tables, rng: np.random.Generator) -> Learned:
    settings, model, experiment = last.settings, last.model, last.experiment
    if (last.epoch + 1) % settings.hebbian_every:
        return _keep(last, tables, rng)
    alignment, task = model.alignment, experiment.task
    matrices = np.array([costs.matrix for costs in alignment.costs])
    samples = alignment.encode(experiment.train.sequences)
    hebbian_update(
        matrices,
        _hebbian_rates(last),
        samples.codes,
        samples.offsets,
        rng.permutation(len(samples)),
        tables.space.cost(tables.held_out_distances(model.coefficients))[1],
        task.landmarks[model.exemplars[:, 0]],
        alignment.owners(model.prototype_classes),
    )
    parameters = np.array([CodedCosts(matrix).values for matrix in matrices])
    return Learned(alignment.with_parameters(parameters), last.prototypes, None)


def _hebbian_slope(last: Snapshot, row: int, pulls: np.ndarray) -> CodedCosts:
    model, sequence = last.model, last.experiment.train.sequences[row]
    counts = np.zeros(model.costs().matrix.shape)
    for prototype in np.flatnonzero(pulls).tolist():
        exemplar, label = model.exemplar_sequences(prototype)[0], model.prototype_labels[prototype]
        counts += pulls[prototype] * align(sequence, exemplar, model.costs(label)).edit_counts
    return CodedCosts(counts * _hebbian_rates(last))


RULES = {
    "gradient": CostRule(_descend, _gradient_slope),
    "hebbian": CostRule(_hebbian, _hebbian_slope),
    "fixed": CostRule(_keep, _gradient_slope),
}
