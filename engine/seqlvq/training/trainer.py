"""Training, one epoch at a time."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.prototypes import Prototypes
from ..threads import serial_blas
from . import start
from .dissimilarities import Dissimilarity
from .model import EXEMPLARS, Model
from .rules import RULES, Learned
from .settings import COST_SETTINGS, LIVE, Settings
from .snapshot import Scores, Snapshot
from .tables import Tables

if TYPE_CHECKING:
    from ..kernels.base import Kernel


class Trainer:
    """Learns costs and prototypes from `train`; `test` is only ever scored.

    `snapshot` is the current state, epoch 0 at first. Given a `kernel`, prototypes learn on its
    squared distances, and there are no costs. One that is not yet fitted is fitted on `train`.
    """

    def __init__(
        self,
        train: Dataset,
        test: Dataset | None = None,
        settings: Settings | None = None,
        *,
        kernel: Kernel | None = None,
        sample_weight: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        settings = settings or Settings()
        experiment = start.experiment(train, test, settings, sample_weight)
        dissimilarity, settings = start.dissimilarity(experiment, settings, kernel)
        self.n_jobs = n_jobs
        self._cache: Tables | None = Tables(experiment, dissimilarity, settings, n_jobs)
        with serial_blas():
            means = start.prototypes(self._cache.space, settings.generator(0))
            learned = Learned(
                dissimilarity, Prototypes(means, means, settings.prototype_prior), None
            )
            self.snapshot = _snapshot(0, self._cache, learned, settings)

    @classmethod
    def resume(cls, snapshot: Snapshot, n_jobs: int | None = None) -> Self:
        """A trainer that goes on from any run's snapshot."""
        trainer = cls.__new__(cls)
        trainer.snapshot, trainer.n_jobs, trainer._cache = snapshot, n_jobs, None
        return trainer

    @property
    def train(self) -> Dataset:
        return self.snapshot.experiment.train

    @property
    def test(self) -> Dataset | None:
        return self.snapshot.experiment.test

    @property
    def settings(self) -> Settings:
        """The settings in force; `change` changes them."""
        return self.snapshot.settings

    def step(self) -> Snapshot:
        """One epoch: the costs take a step, and the prototypes follow."""
        last, settings, epoch = self.snapshot, self.settings, self.snapshot.epoch + 1
        limits.check(epoch, limits.EPOCHS, "epochs", "Start a new run.")
        rng = settings.generator(epoch)
        with serial_blas():
            learned = RULES[settings.rule].step(last, self._tables(last.model.dissimilarity), rng)
            tables = self._tables(learned.dissimilarity)
            learned = learned._replace(prototypes=tables.moved(learned.prototypes, settings, rng))
            still = learned.prototypes.coefficients is last.model.coefficients and last.held_out
            if still and learned.dissimilarity is last.model.dissimilarity:
                self.snapshot = replace(last, epoch=epoch, prototypes=learned.prototypes)
            else:
                self.snapshot = _snapshot(epoch, tables, learned, settings)
        return self.snapshot

    def change(self, **values: Any) -> Snapshot:
        """Change settings for the coming epochs; only those in `settings.LIVE` can."""
        settings = self.settings.replace(**values)
        if fixed := [name for name in values if name not in LIVE]:
            raise InputError(f"{fixed[0]} cannot change during a run; {', '.join(LIVE)} can.")
        if set(values) & set(COST_SETTINGS):
            self.snapshot.model.costs()  # refuses if there are none
        self.snapshot = replace(self.snapshot, settings=settings)
        return self.snapshot

    def edit_cost(
        self, symbol: str | None, other: str | None, cost: float, label: Any = None
    ) -> Snapshot:
        """Set the cost between two symbols (None is the gap), for class `label` or for all."""
        last, model = self.snapshot, self.snapshot.model
        alphabet = model.costs(label).alphabet
        row, column = (-1 if s is None else alphabet.index(s) for s in (symbol, other))
        if row == column:
            raise InputError("A match always costs nothing; choose two different symbols.")
        matrices = model.alignment.matrices
        edited = np.zeros(matrices.shape, bool)
        owners = slice(None) if label is None or len(matrices) == 1 else model.classes == label
        edited[owners, row, column] = edited[owners, column, row] = True
        alignment = model.alignment.with_matrices(np.where(edited, cost, matrices))
        descent = last.descent and last.descent.with_costs(edited, cost)
        with serial_blas():
            learned = Learned(alignment, last.prototypes, descent)
            tables = self._tables(alignment)
            self.snapshot = _snapshot(last.epoch, tables, learned, last.settings)
        return self.snapshot

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": None}  # a copy makes its own tables if it ever needs them

    def _tables(self, dissimilarity: Dissimilarity) -> Tables:
        """The tables are kept for as long as the dissimilarity stays the same."""
        if self._cache is None or self._cache.dissimilarity is not dissimilarity:
            experiment = self.snapshot.experiment
            self._cache = Tables(experiment, dissimilarity, self.settings, self.n_jobs)
        return self._cache


def _snapshot(epoch: int, tables: Tables, learned: Learned, settings: Settings) -> Snapshot:
    experiment, task = tables.experiment, tables.experiment.task
    coefficients = learned.prototypes.coefficients
    distances, spreads = tables.space.distances(coefficients)
    own = np.where(task.own, distances[task.landmarks], np.inf)
    ranks = np.minimum(np.arange(EXEMPLARS)[:, None], task.own.sum(axis=0) - 1)
    exemplars = np.take_along_axis(np.argsort(own, axis=0, kind="stable"), ranks, axis=0).T
    model = Model(
        learned.dissimilarity,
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
        learned.prototypes,
        learned.descent,
        tables.space.loss,
    )
