"""Training, one epoch at a time."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import limits
from ..alignment.costs import AFFINE_COSTS, CodedCosts
from ..data.dataset import Dataset
from ..errors import InputError
from ..progress import stretches
from ..threads import serial_blas
from . import start
from .blend_trainer import BlendTrainer
from .demand import Demand
from .dissimilarities import AlignmentCost
from .experiment import Experiment
from .plain_trainer import PlainTrainer
from .settings import COST_SETTINGS, LIVE, Settings
from .snapshot import Snapshot
from .starting_costs import candidate_starts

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
        self._begin(experiment, settings, kernel, n_jobs)

    def _begin(
        self, experiment: Experiment, settings: Settings, kernel: Kernel | None, n_jobs: int | None
    ) -> None:
        self.n_jobs, self._steps = n_jobs, _steps_for(settings, n_jobs)
        self.demand = demand = Demand.of(experiment, settings, kernel is None, n_jobs)
        if kernel is None:
            demand.check_alignments()
        demand.check()
        choosing, starting = stretches(demand.train_table, self._steps.start_work(demand))
        with choosing:
            dissimilarity = start.dissimilarity(experiment, settings, kernel, n_jobs)
        with serial_blas(), starting:
            self.snapshot = self._steps.start(experiment, dissimilarity, settings, demand)

    @staticmethod
    def check(train: Dataset, test: Dataset | None, settings: Settings) -> None:
        """Refuse, without aligning anything, what a run on alignment would refuse at its start."""
        experiment = start.experiment(train, test, settings, None)
        demand = Demand.of(experiment, settings, True, None)
        demand.check_alignments()
        demand.check(trainers=2)
        for first in candidate_starts(train.sequences, experiment.symbols, settings):
            AlignmentCost((first.costs,), first, settings.beta)

    @classmethod
    def resume(cls, snapshot: Snapshot, n_jobs: int | None = None) -> Self:
        """A trainer that goes on from any run's snapshot."""
        trainer = cls.__new__(cls)
        trainer.snapshot, trainer.n_jobs = snapshot, n_jobs
        trainer._steps = _steps_for(snapshot.settings, n_jobs)
        return trainer

    def with_fixed_costs(self) -> Trainer:
        """A trainer that has the same start as this one, and whose costs stay as they start."""
        last, fixed = self.snapshot.unblended, self.settings.with_fixed_costs()
        twin = Trainer.resume(replace(last, settings=fixed), self.n_jobs)
        if last.epoch or last.model.kernel is not None or self.settings.per_class_costs:
            twin._begin(last.experiment, fixed, None, self.n_jobs)
        else:
            twin._steps = self._steps.plain_copy()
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
        """One epoch: the costs take a step, and the prototypes follow."""
        limits.check(self.snapshot.epoch + 1, limits.EPOCHS, "epochs", "Start a new run.")
        with serial_blas():
            self.snapshot = self._steps.step(self.snapshot, self.demand)
        return self.snapshot

    def epoch_work(self) -> float:
        """The work in the next `step`, by which it reports its progress."""
        return self._steps.epoch_work(self.snapshot, self.demand)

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
        alphabet = self.snapshot.model.costs(label).alphabet
        row, column = (-1 if s is None else alphabet.index(s) for s in (symbol, other))
        if row == column:
            raise InputError("A match always costs nothing; choose two different symbols.")
        edited = np.zeros((len(alphabet) + 1,) * 2)
        edited[row, column] = edited[column, row] = 1
        return self._edit(CodedCosts(edited).values > 0, cost, label)

    def edit_affine(self, name: str, cost: float, label: Any = None) -> Snapshot:
        """Set the "opening" or the "extension" cost, for class `label` or for all."""
        costs = self.snapshot.model.costs(label)
        if name not in AFFINE_COSTS:
            raise InputError(f"name must be {' or '.join(AFFINE_COSTS)}, not {name!r:.40}.")
        if cause := self.settings.needs_global:
            raise InputError(f"There is no {name} cost, as {cause} needs global alignment.")
        edited = CodedCosts(np.zeros_like(costs.matrix), **{name: 1})
        return self._edit(edited.values > 0, cost, label)

    def _edit(self, which: np.ndarray, cost: float, label: Any) -> Snapshot:
        """Set those of `Costs.values` that `which` marks."""
        model = self.snapshot.model
        parameters = model.alignment.parameters
        edited = np.zeros(parameters.shape, bool)
        edited[slice(None) if label is None or len(edited) == 1 else model.classes == label] = which
        with serial_blas():
            self.snapshot = self._steps.edited(self.snapshot, edited, cost, self.demand)
        return self.snapshot

    def __getstate__(self) -> dict[str, Any]:
        # A copy makes its own tables if it ever needs them.
        return vars(self) | {"_steps": _steps_for(self.settings, self.n_jobs)}


def _steps_for(settings: Settings, n_jobs: int | None) -> PlainTrainer | BlendTrainer:
    plain = PlainTrainer(n_jobs)
    return BlendTrainer(plain) if settings.blend else plain
