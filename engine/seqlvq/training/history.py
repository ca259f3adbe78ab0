"""A run's past, as one immutable value: its curves, its snapshots and the changes made to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..data.dataset import Dataset
from .blend import BLEND_PARTS
from .experiment import Experiment
from .settings import Settings
from .snapshot import Snapshot
from .starting_costs import Start

CURVES = ("epoch", "train", "test", "test_balanced", "fixed_train", "fixed_test", "cost")

Frame = tuple[Snapshot, ...]
"""One epoch of the learner, and of the fixed-costs run if there is one."""


@dataclass(frozen=True)
class Change:
    """A call of `Run.change`, `Run.edit_cost` or `Run.edit_affine`, made after `epoch`."""

    epoch: int
    method: str
    arguments: Mapping[str, Any] = field(hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", MappingProxyType(dict(self.arguments)))

    def __reduce__(self) -> tuple[type, tuple]:
        return Change, (self.epoch, self.method, dict(self.arguments))

    def __str__(self) -> str:
        if self.method == "change":
            return ", ".join(f"{name} = {value}" for name, value in self.arguments.items())
        if self.method == "edit_affine":
            return f"{self.arguments['name']} cost = {self.arguments['cost']:g}"
        pair = " and ".join(self.arguments[key] or "gap" for key in ("symbol", "other"))
        return f"cost of {pair} = {self.arguments['cost']:g}"


@dataclass(frozen=True, eq=False)
class History:
    """It stays as it is while the run goes on, so any thread may read it."""

    start_settings: Settings
    frames: tuple[Frame, ...] = ()  # in order; a long history is thinned
    rows: np.ndarray = field(default_factory=lambda: np.empty((0, len(CURVES))))
    changes: tuple[Change, ...] = ()
    replay_from: int = 0  # epochs up to this one came from a version 1 file, and cannot be redone

    def __post_init__(self) -> None:
        self.rows.flags.writeable = False

    @property
    def last(self) -> Snapshot:
        return self.frames[-1][0]

    @property
    def snapshots(self) -> list[Snapshot]:
        """The learner's kept epochs."""
        return [frame[0] for frame in self.frames]

    @property
    def experiment(self) -> Experiment:
        """The same object throughout one run, and in no other."""
        return self.last.experiment

    @property
    def train(self) -> Dataset:
        return self.experiment.train

    @property
    def test(self) -> Dataset | None:
        return self.experiment.test

    @property
    def start(self) -> Start | None:
        """How alignment began: the learner's, or on a kernel that of the fixed-costs run."""
        models = [snapshot.model for snapshot in self.frames[0]]
        return next((model.alignment.start for model in models if model.kernel is None), None)

    @property
    def start_costs(self) -> Costs:
        """The matrix that alignment began with, before any edit."""
        return (self.start or self.last.model.alignment.start).costs  # which refuses on a kernel

    @property
    def curves(self) -> dict[str, np.ndarray]:
        """Each of `CURVES` for every epoch, with NaN where it was not measured."""
        return dict(zip(CURVES, self.rows.T, strict=True)) | {"epoch": np.arange(len(self.rows))}

    @property
    def weights(self) -> dict[str, np.ndarray]:
        """`epoch` and each part's weight in a blend, for the kept epochs; empty without one."""
        shares = {s.epoch: weights for s in self.snapshots if (weights := s.model.weights)}
        if not shares:
            return {}
        curves = {name: np.array([one[name] for one in shares.values()]) for name in BLEND_PARTS}
        return {"epoch": np.array(list(shares)), **curves}

    def at(self, epoch: int) -> Snapshot:
        """The snapshot of `epoch`; or, where a long history is thinned, the last one before it."""
        return next(s for s in reversed(self.snapshots) if s.epoch <= max(epoch, 0))

    def until(self, epoch: int) -> History:
        """The history that ends with the snapshot `at(epoch)`."""
        end = self.at(epoch).epoch
        return replace(
            self,
            frames=tuple(frame for frame in self.frames if frame[0].epoch <= end),
            rows=self.rows[: end + 1],
            changes=tuple(change for change in self.changes if change.epoch <= end),
            replay_from=min(self.replay_from, end),
        )

    def with_frame(self, frame: Frame, *changes: Change) -> History:
        """One more epoch, or the last one again after `changes`."""
        now, fixed = frame[0], frame[1] if len(frame) > 1 else None
        scores = now.train, now.test, fixed and fixed.train, fixed and fixed.test
        train, test, *baseline = (score.accuracy if score else np.nan for score in scores)
        balanced = now.test.balanced_accuracy if now.test else np.nan
        row = now.epoch, train, test, balanced, *baseline, now.cost

        # Keep the latest epochs, and evenly spaced older ones.
        size = sum(snapshot.nbytes for snapshot in frame)
        room = max(min(limits.HISTORY_BYTES // size, limits.HISTORY_SNAPSHOTS), 4)
        stride = 1 << (now.epoch // (room - room // 4)).bit_length()

        def stays(epoch: int) -> bool:
            wanted = epoch > now.epoch - room // 4 or epoch % stride == 0
            return epoch < now.epoch and (wanted or epoch <= self.replay_from)

        return replace(
            self,
            frames=(*(old for old in self.frames if stays(old[0].epoch)), frame),
            rows=np.vstack([self.rows[: now.epoch], row]),
            changes=self.changes + changes,
        )
