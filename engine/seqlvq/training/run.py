"""A training run with a past, which can be rewound, changed and saved."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import markup
from ..data.dataset import Dataset
from ..errors import InputError
from ..io.atomic import write_atomically
from ..io.model_file import PathOrBytes
from ..progress import stretches
from . import storage
from .history import Change, History
from .settings import LIVE, Settings
from .snapshot import Snapshot
from .trainer import Trainer

if TYPE_CHECKING:
    from ..kernels.base import Kernel


class Run:
    """A `Trainer`, beside a fixed-costs one from the same start and split unless not `baseline`.

    `history` is all that has happened. `notes` is saved with it, for anything that JSON can hold.
    """

    def __init__(
        self,
        train: Dataset,
        test: Dataset | None = None,
        settings: Settings | None = None,
        *,
        baseline: bool = True,
        kernel: Kernel | None = None,
        n_jobs: int | None = None,
    ) -> None:
        per_class = settings is not None and settings.per_class_costs
        aligns_again = baseline and (per_class or kernel is not None)
        learner, fixed = stretches(1, 1 if aligns_again else 0)
        with learner:
            self._trainers = [Trainer(train, test, settings, kernel=kernel, n_jobs=n_jobs)]
        if baseline:
            self.trainer.demand.check(trainers=2)
            with fixed:
                self._trainers.append(self.trainer.with_fixed_costs())
        self.notes: dict[str, Any] = {}
        self.history = History(self.trainer.settings)
        self._record()

    @classmethod
    def resume(cls, history: History, n_jobs: int | None = None) -> Self:
        """A run that goes on from the end of `history`, in its own way."""
        run = cls.__new__(cls)
        run._trainers = [Trainer.resume(snapshot, n_jobs) for snapshot in history.frames[-1]]
        run.notes, run.history = {}, history
        return run

    @property
    def trainer(self) -> Trainer:
        return self._trainers[0]

    @property
    def snapshot(self) -> Snapshot:
        """The last finished epoch."""
        return self.history.last

    @property
    def curves(self) -> dict[str, np.ndarray]:
        """See `History.curves`."""
        return {name: curve.copy() for name, curve in self.history.curves.items()}

    def at(self, epoch: int) -> Snapshot:
        """See `History.at`."""
        return self.history.at(epoch)

    def step(self) -> Snapshot:
        """One more epoch. If it is interrupted, the run is as it was."""
        self.trainer.demand.check(len(self._trainers))
        parts = stretches(*(trainer.epoch_work() for trainer in self._trainers))
        try:
            for trainer, part in zip(self._trainers, parts, strict=True):
                with part:
                    trainer.step()
            return self._record()
        except BaseException:
            self._go_back_to(self.history)
            raise

    def change(self, **values: Any) -> Snapshot:
        """Change settings of `LIVE` from now on."""
        for trainer in self._trainers:
            trainer.change(**values)
        checked = {name: getattr(self.trainer.settings, name) for name in LIVE if name in values}
        return self._record(Change(self.snapshot.epoch, "change", checked))

    def edit_cost(
        self, symbol: str | None, other: str | None, cost: float, label: Any = None
    ) -> Snapshot:
        """See `Trainer.edit_cost`. The fixed-costs run keeps the starting costs."""
        self.trainer.edit_cost(symbol, other, cost, label)
        return self._record_edit("edit_cost", cost, label, symbol=symbol, other=other)

    def edit_affine(self, name: str, cost: float, label: Any = None) -> Snapshot:
        """See `Trainer.edit_affine`."""
        self.trainer.edit_affine(name, cost, label)
        return self._record_edit("edit_affine", cost, label, name=name)

    def _record_edit(self, method: str, cost: float, label: Any, **which: Any) -> Snapshot:
        label = label.item() if isinstance(label, np.generic) else label
        edit = which | {"cost": float(cost), "label": label}
        return self._record(Change(self.snapshot.epoch, method, edit))

    def apply(self, change: Change) -> Snapshot:
        """Make a recorded change again, now."""
        return getattr(self, change.method)(**change.arguments)

    def rewind(self, epoch: int) -> Snapshot:
        """Forget all that came after `epoch`, so that training goes on from there."""
        if not 0 <= epoch <= self.snapshot.epoch:
            raise InputError(f"The run has epochs 0 to {self.snapshot.epoch}, not {epoch}.")
        changes, kept = self.history.changes, self.at(epoch).epoch
        if kept < epoch < self.history.replay_from:
            raise InputError(
                f"Epoch {epoch} was trained by an earlier seqlvq, and not kept; epoch {kept} was."
            )
        self._go_back_to(self.history.until(epoch))
        while self.snapshot.epoch < epoch:
            reached = self.step().epoch
            for change in changes:
                if change.epoch == reached:
                    self.apply(change)
        return self.snapshot

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file that also holds the data and the history; see `load_run`."""
        write_atomically(path, run_bytes(self))

    def __repr__(self) -> str:
        return repr(self.snapshot).replace("Snapshot", "Run at", 1)

    def _repr_html_(self) -> str:
        last, names = self.snapshot, ("this run", "fixed costs")
        rows = [
            [
                name,
                *(f"{scores.accuracy:.1%}" if scores else "none" for scores in (s.train, s.test)),
            ]
            for name, s in zip(names, self.history.frames[-1], strict=False)
        ]
        parts = [markup.table(("accuracy", "train", "test"), rows)]
        if last.model.kernel is None:
            if last.settings.per_class_costs:
                parts.append(markup.line("The mean of the classes' costs:"))
            parts += [last.costs.as_html(), markup.line(last.model.alignment.start)]
        if weights := last.model.weights:
            shares = [(name, f"{weight:.0%}") for name, weight in weights.items()]
            parts.append(markup.table(("part of the blend", "weight"), shares))
        title = f"Run on {self.history.train.name or 'sequences'} at epoch {last.epoch:,}"
        return markup.card(title, *parts, simulated=last.experiment.simulated)

    def _go_back_to(self, history: History) -> None:
        self.history = history
        for trainer, snapshot in zip(self._trainers, history.frames[-1], strict=True):
            trainer.snapshot = snapshot

    def _record(self, *changes: Change) -> Snapshot:
        frame = tuple(trainer.snapshot for trainer in self._trainers)
        self.history = self.history.with_frame(frame, *changes)
        return self.snapshot


def run_bytes(run: Run) -> bytes:
    """The file that `Run.save` writes."""
    return storage.history_bytes(run.history, run.notes)


def load_run(source: PathOrBytes, n_jobs: int | None = None) -> Run:
    """The run in a file (a path, or the file's bytes), ready to go on where it stopped."""
    history, notes = storage.read_history(source)
    run = Run.resume(history, n_jobs)
    run.notes = notes
    return run
