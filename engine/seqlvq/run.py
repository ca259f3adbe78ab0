"""A training run with a past: its curves, its snapshots and the changes made along the way."""

import os
from array import array
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import limits
from .data.dataset import Dataset
from .errors import InputError
from .settings import LIVE, Settings
from .snapshot import Snapshot
from .trainer import Trainer

CURVES = ("epoch", "train", "test", "test_balanced", "fixed_train", "fixed_test", "cost")


@dataclass(frozen=True)
class Change:
    """A call of `Run.change` or `Run.edit_cost`, made after `epoch`."""

    epoch: int
    method: str
    arguments: dict[str, Any] = field(hash=False)

    def __str__(self) -> str:
        if self.method == "change":
            return ", ".join(f"{name} = {value}" for name, value in self.arguments.items())
        pair = " and ".join(self.arguments[key] or "gap" for key in ("symbol", "other"))
        return f"cost of {pair} = {self.arguments['cost']:g}"


class Run:
    """A `Trainer`, beside a fixed-costs one from the same start and split unless not `baseline`.

    One thread may drive it while others read `snapshot`, `at`, `curves` and `changes`.
    `notes` is saved with the run, for anything that JSON can hold.
    """

    def __init__(
        self,
        train: Dataset,
        test: Dataset | None = None,
        settings: Settings | None = None,
        *,
        baseline: bool = True,
        kernel: Any = None,
        landmark_rows: np.ndarray | None = None,
        n_jobs: int | None = None,
    ) -> None:
        options: dict[str, Any] = {"landmark_rows": landmark_rows, "n_jobs": n_jobs}
        self.trainer = Trainer(train, test, settings, kernel=kernel, **options)
        self.start_settings = self.trainer.settings
        self.trainers = [self.trainer]
        if baseline:
            fixed = self.start_settings.replace(rule="fixed", per_class_costs=False)
            self.trainers.append(Trainer(train, test, fixed, **options))
        self.start = self.trainer.snapshot
        self.notes: dict[str, Any] = {}
        self.changes: tuple[Change, ...] = ()
        self.frames: dict[int, tuple[Snapshot, ...]] = {}  # by epoch, a snapshot for each trainer
        self.rows = array("d")  # the curves, epoch by epoch
        self._record()

    @property
    def snapshot(self) -> Snapshot:
        """The last finished epoch."""
        return self.at(limits.EPOCHS)

    def at(self, epoch: int) -> Snapshot:
        """The snapshot of `epoch`; or, where a long history is thinned, the last one before it."""
        frames = self.frames
        return frames[max(kept for kept in frames if kept <= max(epoch, 0))][0]

    @property
    def curves(self) -> dict[str, np.ndarray]:
        """Each of `CURVES` for every epoch so far, with NaN where it was not measured."""
        columns = np.array(self.rows[:]).reshape(-1, len(CURVES)).T
        return dict(zip(CURVES, columns, strict=True)) | {"epoch": columns[0].astype(int)}

    def step(self) -> Snapshot:
        """One more epoch. If it is interrupted, the run is as it was."""
        try:
            for trainer in self.trainers:
                trainer.step()
            return self._record()
        except BaseException:
            self.rewind(self.snapshot.epoch)
            raise

    def change(self, **values: Any) -> Snapshot:
        """Change settings of `LIVE` from now on."""
        for trainer in self.trainers:
            trainer.change(**values)
        checked = {name: getattr(self.trainer.settings, name) for name in LIVE if name in values}
        return self._note("change", checked)

    def edit_cost(
        self, symbol: str | None, other: str | None, cost: float, label: Any = None
    ) -> Snapshot:
        """See `Trainer.edit_cost`. The fixed-costs run keeps the starting costs."""
        self.trainer.edit_cost(symbol, other, cost, label)
        label = label.item() if hasattr(label, "item") else label
        edit = {"symbol": symbol, "other": other, "cost": float(cost), "label": label}
        return self._note("edit_cost", edit)

    def rewind(self, epoch: int) -> Snapshot:
        """Forget all that came after `epoch`, so that training goes on from there."""
        if not 0 <= epoch <= self.snapshot.epoch:
            raise InputError(f"The run has epochs 0 to {self.snapshot.epoch}, not {epoch}.")
        kept, changes = self.at(epoch).epoch, self.changes
        self.frames = {key: frame for key, frame in self.frames.items() if key <= kept}
        self.changes = tuple(change for change in changes if change.epoch <= kept)
        for trainer, snapshot in zip(self.trainers, self.frames[kept], strict=True):
            trainer.restore(snapshot)
        self._record()
        for replayed in range(kept + 1, epoch + 1):
            self.step()
            for change in changes:
                if change.epoch == replayed:
                    getattr(self, change.method)(**change.arguments)
        return self.snapshot

    def copy(self) -> "Run":
        """A run with the same past that can go its own way. It shares all that is immutable."""
        twin = copy(self)
        twin.trainers = list(map(copy, self.trainers))
        twin.trainer, twin.rows, twin.notes = twin.trainers[0], self.rows[:], dict(self.notes)
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file that also holds the data and the history; see `load_run`."""
        from .atomic import write_atomically
        from .storage import run_bytes

        write_atomically(path, run_bytes(self))

    def _note(self, method: str, arguments: dict[str, Any]) -> Snapshot:
        self.changes += (Change(self.trainer.snapshot.epoch, method, arguments),)
        return self._record()

    def _record(self) -> Snapshot:
        frame = tuple(trainer.snapshot for trainer in self.trainers)
        now, fixed = frame[0], frame[1] if len(frame) > 1 else None
        scores = now.train, now.test, fixed and fixed.train, fixed and fixed.test
        train, test, *baseline = (score.accuracy if score else np.nan for score in scores)
        balanced = now.test.balanced_accuracy if now.test else np.nan
        row = array("d", (now.epoch, train, test, balanced, *baseline, now.cost))

        # Keep the latest epochs, and evenly spaced older ones.
        size = sum(snapshot.nbytes for snapshot in frame)
        room = max(min(limits.HISTORY_BYTES // size, limits.HISTORY_SNAPSHOTS), 4)
        stride = 1 << (now.epoch // (room - room // 4)).bit_length()
        recent = now.epoch - room // 4
        frames = {e: kept for e, kept in self.frames.items() if e > recent or e % stride == 0}
        self.rows[now.epoch * len(CURVES) :] = row
        self.frames = frames | {now.epoch: frame}
        return now
