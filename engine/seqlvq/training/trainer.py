"""Training, one epoch at a time."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..progress import stretches
from ..threads import serial_blas
from . import start
from .blender import Blender
from .demand import Demand
from .dissimilarities import Dissimilarity
from .rules import RULES
from .scoring import scored
from .settings import COST_SETTINGS, LIVE, Settings
from .snapshot import Snapshot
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
        fitting, training, testing, blending = stretches(
            0 if kernel is None else demand.train_table,
            demand.train_table,
            demand.test_table,
            demand.train_table if settings.blend else 0,
        )
        with fitting:
            dissimilarity = start.dissimilarity(experiment, settings, kernel)
        tables = Tables(experiment, dissimilarity, settings, n_jobs)
        self._cache: Tables | None = tables
        self._blender = Blender()
        with serial_blas():
            with training:
                prototypes = start.prototypes_on(tables.space, settings)
            with testing:
                self.snapshot = scored(0, tables, prototypes, None, settings)
            if settings.blend:
                with blending:
                    self.snapshot = self._blender.start(self.snapshot, tables)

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
        trainer._blender = Blender()
        return trainer

    def with_fixed_costs(self) -> Trainer:
        """A trainer that has the same start as this one, and whose costs stay as they start."""
        last, fixed = self.snapshot.unblended, self.settings.with_fixed_costs()
        if last.epoch or last.model.kernel is not None or self.settings.per_class_costs:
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
        """One epoch: the costs take a step, and the prototypes follow; and then a blend."""
        last, settings, epoch = self.snapshot.unblended, self.settings, self.snapshot.epoch + 1
        limits.check(epoch, limits.EPOCHS, "epochs", "Start a new run.")
        rng = settings.generator(epoch)
        recalling, costs, training, moving, testing, blending = stretches(*self.epoch_parts())
        with serial_blas():
            with recalling:
                tables = self._tables(last.model.dissimilarity).filled()
            with costs:
                learned = RULES[settings.rule].step(last, tables, rng)
            tables = self._tables(learned.dissimilarity)
            with training:
                tables.filled()
            with moving:
                prototypes = tables.moved(learned.prototypes, settings, rng)
            still = prototypes.coefficients is last.model.coefficients and last.held_out
            if still and learned.dissimilarity is last.model.dissimilarity:
                now = replace(last, epoch=epoch, prototypes=prototypes)
            else:
                with testing:
                    now = scored(epoch, tables, prototypes, learned.descent, settings)
            if settings.blend:
                with blending:
                    now = self._blender.step(self.snapshot, now, tables)
        self.snapshot = now
        return now

    def epoch_parts(self) -> list[float]:
        """The work in each part of the next `step`, by which it reports its progress."""
        demand, learns = self.demand, self.settings.rule != "fixed"
        wanted = self.snapshot.unblended.model.dissimilarity
        kept = self._cache and self._cache.dissimilarity is wanted
        return [
            0 if kept else demand.train_table,
            demand.costs,
            demand.train_table if learns else 0,
            demand.prototypes,
            demand.test_table if learns or not kept else 0,
            2 * demand.prototypes if self.settings.blend else 0,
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
        last, model = self.snapshot.unblended, self.snapshot.model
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
        training, testing = stretches(self.demand.train_table, self.demand.test_table)
        with serial_blas():
            with training:
                tables = self._tables(alignment).filled()
            with testing:
                now = scored(last.epoch, tables, last.prototypes, descent, last.settings)
                if last.settings.blend:
                    now = self._blender.rescored(self.snapshot, now, tables)
        self.snapshot = now
        return now

    def __getstate__(self) -> dict[str, Any]:
        # A copy makes its own tables if it ever needs them.
        return vars(self) | {"_cache": None, "_blender": Blender()}

    def _tables(self, dissimilarity: Dissimilarity) -> Tables:
        """The tables are kept for as long as the dissimilarity stays the same."""
        if self._cache is None or self._cache.dissimilarity is not dissimilarity:
            experiment = self.snapshot.experiment
            self._cache = Tables(experiment, dissimilarity, self.settings, self.n_jobs)
        return self._cache
