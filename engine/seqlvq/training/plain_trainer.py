"""The steps of training on one dissimilarity, each from a snapshot to the next."""

from copy import copy
from dataclasses import replace

import numpy as np

from ..progress import stretches
from . import start
from .demand import Demand
from .dissimilarities import Dissimilarity
from .experiment import Experiment
from .rules import RULES
from .scoring import scored
from .settings import Settings
from .snapshot import Snapshot
from .tables import Tables


class PlainTrainer:
    """Its only state is the tables, which it keeps while the dissimilarity stays the same."""

    def __init__(self, n_jobs: int | None) -> None:
        self._n_jobs = n_jobs
        self._tables: Tables | None = None

    def plain_copy(self) -> PlainTrainer:
        """Another trainer, which need not work out the present tables again."""
        return copy(self)

    def tables(self, snapshot: Snapshot, dissimilarity: Dissimilarity | None = None) -> Tables:
        """The tables of the snapshot's data, under its own dissimilarity or another."""
        wanted = dissimilarity or snapshot.model.dissimilarity
        if self._tables is None or self._tables.dissimilarity is not wanted:
            self._tables = Tables(snapshot.experiment, wanted, snapshot.settings, self._n_jobs)
        return self._tables

    def start_work(self, demand: Demand) -> float:
        return demand.train_table + demand.test_table

    def start(
        self,
        experiment: Experiment,
        dissimilarity: Dissimilarity,
        settings: Settings,
        demand: Demand,
    ) -> Snapshot:
        """Epoch 0."""
        tables = self._tables = Tables(experiment, dissimilarity, settings, self._n_jobs)
        training, testing = stretches(demand.train_table, demand.test_table)
        with training:
            prototypes = start.prototypes_on(tables.space, settings)
        with testing:
            return scored(0, tables, prototypes, None, settings)

    def epoch_work(self, last: Snapshot, demand: Demand) -> float:
        return sum(self._epoch_parts(last, demand))

    def step(self, last: Snapshot, demand: Demand) -> Snapshot:
        """The rule gives the next parameters, and the prototypes follow."""
        settings, epoch = last.settings, last.epoch + 1
        rng = settings.generator(epoch)
        recalling, learning, training, moving, testing = stretches(*self._epoch_parts(last, demand))
        with recalling:
            tables = self.tables(last).filled()
        with learning:
            learned = RULES[settings.rule].step(last, tables, rng)
        tables = self.tables(last, learned.dissimilarity)
        with training:
            tables.filled()
        with moving:
            prototypes = tables.moved(learned.prototypes, settings, rng)
        still = prototypes.coefficients is last.model.coefficients and last.held_out
        if still and learned.dissimilarity is last.model.dissimilarity:
            return replace(last, epoch=epoch, prototypes=prototypes)
        with testing:
            return scored(epoch, tables, prototypes, learned.descent, settings)

    def edited(self, last: Snapshot, which: np.ndarray, value: float, demand: Demand) -> Snapshot:
        """`last` once the parameters that `which` marks are set to `value`."""
        old = last.model.dissimilarity
        dissimilarity = old.with_parameters(np.where(which, value, old.parameters))
        descent = last.descent and last.descent.with_costs(which, value)
        training, testing = stretches(demand.train_table, demand.test_table)
        with training:
            tables = self.tables(last, dissimilarity).filled()
        with testing:
            return scored(last.epoch, tables, last.prototypes, descent, last.settings)

    def _epoch_parts(self, last: Snapshot, demand: Demand) -> list[float]:
        learns = last.settings.rule != "fixed"
        kept = self._tables and self._tables.dissimilarity is last.model.dissimilarity
        return [
            0 if kept else demand.train_table,
            demand.costs,
            demand.train_table if learns else 0,
            demand.prototypes,
            demand.test_table if learns or not kept else 0,
        ]
