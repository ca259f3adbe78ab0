"""From tables and prototypes to a snapshot: the model, and how well it does."""

import numpy as np

from ..data.dataset import Dataset
from ..lvq.descent import Descent
from ..lvq.prototypes import Prototypes
from .model import EXEMPLARS, Model
from .settings import Settings
from .snapshot import Scores, Snapshot
from .tables import Tables


def scored(
    epoch: int, tables: Tables, prototypes: Prototypes, descent: Descent | None, settings: Settings
) -> Snapshot:
    experiment, task = tables.experiment, tables.experiment.task
    coefficients = prototypes.coefficients
    distances, spreads = tables.space.distances(coefficients)
    own = np.where(task.own, distances[task.landmarks], np.inf)
    ranks = np.minimum(np.arange(EXEMPLARS)[:, None], task.own.sum(axis=0) - 1)
    exemplars = np.take_along_axis(np.argsort(own, axis=0, kind="stable"), ranks, axis=0).T
    model = Model(
        tables.dissimilarity,
        tables.saturation,
        experiment.landmarks,
        coefficients,
        spreads,
        task.prototype_labels,
        exemplars,
    )

    def scores(data: Dataset, distances: np.ndarray) -> Scores:
        return Scores.of(task.prototype_labels[distances.argmin(axis=1)], data, experiment.train)

    distances = tables.held_out(distances, coefficients)
    train, test = scores(experiment.train, distances), None
    if experiment.test and tables.test is not None:
        test = scores(experiment.test, model.distances_from(tables.test, tables.n_jobs))
    cost = tables.space.cost(distances)[0] / task.weights.sum()
    return Snapshot(
        epoch,
        model,
        cost,
        train,
        test,
        settings,
        experiment,
        prototypes,
        descent,
        tables.space.loss,
    )
