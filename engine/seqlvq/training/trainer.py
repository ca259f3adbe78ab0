"""Training, one epoch at a time."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..lvq.prototypes import Prototypes
from ..progress import stretches
from ..threads import serial_blas
from . import start
from .blend_tables import blended, tables_of
from .demand import Demand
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
        if kernel is not None:
            settings = settings.with_fixed_costs()
        self.n_jobs = n_jobs
        self.demand = demand = Demand.of(experiment, settings, kernel is None, n_jobs)
        if kernel is None:
            demand.check_alignments()
        demand.check()
        fitted = kernel is not None or settings.blend
        fitting, training, testing = stretches(
            demand.train_table if fitted else 0, demand.train_table, demand.test_table
        )
        with fitting:
            dissimilarity = start.dissimilarity(experiment, settings, kernel)
            tables = Tables(experiment, dissimilarity, settings, n_jobs)
            if settings.blend:
                tables = blended(tables)
        self._cache: Tables | None = tables
        with serial_blas():
            with training:
                means = start.prototypes(tables.space, settings.generator(0))
            prototypes = Prototypes(means, means, settings.prototype_prior)
            with testing:
                learned = Learned(dissimilarity, prototypes, None)
                self.snapshot = _snapshot(0, tables, learned, settings)

    @staticmethod
    def check(train: Dataset, test: Dataset | None, settings: Settings) -> None:
        """Refuse, without aligning anything, what a run on alignment would refuse at its start."""
        experiment = start.experiment(train, test, settings, None)
        demand = Demand.of(experiment, settings, True, None)
        demand.check_alignments()
        demand.check(trainers=2)
        start.dissimilarity(experiment, settings, None)

    @classmethod
    def resume(cls, snapshot: Snapshot, n_jobs: int | None = None) -> Self:
        """A trainer that goes on from any run's snapshot."""
        trainer = cls.__new__(cls)
        trainer.snapshot, trainer.n_jobs, trainer._cache = snapshot, n_jobs, None
        return trainer

    def with_fixed_costs(self) -> Trainer:
        """A trainer that has the same start as this one, and whose costs stay as they start."""
        last, fixed = self.snapshot, self.settings.with_fixed_costs()
        if last.epoch or not starts_as_fixed(self.settings, last.model.kernel):
            return Trainer(self.train, self.test, fixed, n_jobs=self.n_jobs)
        twin = Trainer.resume(replace(last, settings=fixed), self.n_jobs)
        twin._cache = self._cache
        return twin

    @cached_property
    def demand(self) -> Demand:
        """About how much work an epoch is, and how much memory it takes."""
        last = self.snapshot
        return Demand.of(last.experiment, last.settings, last.model.kernel is None, self.n_jobs)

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
        """One epoch: the costs and a blend's weights take a step, and the prototypes follow."""
        last, settings, epoch = self.snapshot, self.settings, self.snapshot.epoch + 1
        limits.check(epoch, limits.EPOCHS, "epochs", "Start a new run.")
        rng = settings.generator(epoch)
        recalling, costs, training, moving, testing = stretches(*self.epoch_parts())
        with serial_blas():
            with recalling:
                tables = self._tables().filled()
            with costs:
                learned = RULES[settings.rule].step(last, tables, rng)
                tables, prototypes = tables.reweighed(learned.prototypes, settings, rng)
            tables = self._cache = tables.over(learned.dissimilarity)
            with training:
                tables.filled()
            with moving:
                moved = tables.moved(prototypes, settings, rng)
            learned = learned._replace(prototypes=moved)
            still = learned.prototypes.coefficients is last.model.coefficients and last.held_out
            if still and tables.dissimilarity is last.model.dissimilarity:
                self.snapshot = replace(last, epoch=epoch, prototypes=learned.prototypes)
            else:
                with testing:
                    self.snapshot = _snapshot(epoch, tables, learned, settings)
        return self.snapshot

    def epoch_parts(self) -> list[float]:
        """The work in each part of the next `step`, by which it reports its progress."""
        demand, learns = self.demand, self.settings.rule != "fixed"
        kept = self._cache and self._cache.over(self.snapshot.model.dissimilarity) is self._cache
        return [
            0 if kept else demand.train_table,
            demand.costs,
            demand.train_table if learns else 0,
            demand.prototypes,
            demand.test_table if learns or not kept else 0,
        ]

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
        learned = Learned(alignment, last.prototypes, descent)
        training, testing = stretches(self.demand.train_table, self.demand.test_table)
        with serial_blas():
            with training:
                tables = self._cache = self._tables().over(alignment)
                tables.filled()
            with testing:
                self.snapshot = _snapshot(last.epoch, tables, learned, last.settings)
        return self.snapshot

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_cache": None}  # a copy makes its own tables if it ever needs them

    def _tables(self) -> Tables:
        """The snapshot's tables, which are kept for as long as the dissimilarity stays the same."""
        last, dissimilarity = self.snapshot, self.snapshot.model.dissimilarity
        known = self._cache or tables_of(last.experiment, dissimilarity, last.settings, self.n_jobs)
        self._cache = known.over(dissimilarity)
        return self._cache


def starts_as_fixed(settings: Settings, kernel: Kernel | None) -> bool:
    """Whether a run's first tables can serve the run with fixed costs too."""
    return kernel is None and not (settings.per_class_costs or settings.blend)


def _snapshot(epoch: int, tables: Tables, learned: Learned, settings: Settings) -> Snapshot:
    experiment, task = tables.experiment, tables.experiment.task
    coefficients = learned.prototypes.coefficients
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
        learned.prototypes,
        learned.descent,
        tables.space.loss,
    )
