"""Scores with their spread, from many runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any, ClassVar, Self

import numpy as np

from .. import limits, markup
from ..data.dataset import Dataset
from ..errors import InputError
from ..training.settings import Settings
from ..training.snapshot import Scores
from .differences import Split
from .trials import Progress, run_all, training

Curve = list[tuple[float, float, float]]
"""For each epoch of a run: its accuracy, balanced accuracy and majority rate."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Held-out scores of several runs: (runs, epochs + 1) curves, and a majority rate each."""

    HEADINGS: ClassVar = "accuracy", "balanced accuracy", "majority class"

    accuracy: np.ndarray
    balanced_accuracy: np.ndarray
    majority_rate: np.ndarray
    simulated: bool = False

    @classmethod
    def of(cls, curves: Sequence[Curve], simulated: bool = False) -> Self:
        scores = np.array(curves)
        return cls(scores[..., 0], scores[..., 1], scores[:, -1, 2], simulated)

    def last(self, measure: str) -> np.ndarray:
        """Each run's "accuracy" or "balanced_accuracy" at the last epoch."""
        return getattr(self, measure)[:, -1]

    def summary(self) -> dict[str, float]:
        """Means and standard deviations over the runs, at the last epoch."""
        found = {"majority_rate": float(self.majority_rate.mean())}
        for measure in ("accuracy", "balanced_accuracy"):
            last = self.last(measure)
            spread = last.std(ddof=1) if len(last) > 1 else 0
            found |= {measure: float(last.mean()), f"{measure}_std": float(spread)}
        return found

    def cell(self, measure: str) -> str:
        """As in "80.0% ± 10.0%". One run has no spread."""
        last = self.last(measure)
        spread = f" ± {last.std(ddof=1):.1%}" if len(last) > 1 else ""
        return f"{last.mean():.1%}{spread}"

    def cells(self) -> list[str]:
        """The text under `HEADINGS`."""
        majority = f"{self.majority_rate.mean():.1%}"
        return [self.cell("accuracy"), self.cell("balanced_accuracy"), majority]

    def __str__(self) -> str:
        return "accuracy {}, balanced {}, majority class {}".format(*self.cells())

    def _repr_html_(self) -> str:
        runs, epochs = self.accuracy.shape
        title = f"Held-out scores of {runs:,} runs at epoch {epochs - 1:,}"
        table = markup.table(self.HEADINGS, [self.cells()])
        return markup.card(title, table, simulated=self.simulated)


def evaluate(
    splits: Iterable[Split],
    settings: Settings | None = None,
    epochs: int = 10,
    *,
    kernel: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Evaluation:
    """Train on each (train, test) pair of `splits`, and score every epoch.

    Cross-validation is `evaluate(data.folds(5))`, and repeated splits are
    `evaluate(data.split(0.5, seed) for seed in range(5))`. A `kernel` is fitted anew, with
    its HMM, on each training part.
    """
    splits, settings = list(splits), settings or Settings()
    runs = [
        partial(held_out_curve, train, test, settings, epochs, kernel) for train, test in splits
    ]
    simulated = any(part.simulated for split in splits for part in split if part)
    return Evaluation.of(run_all(runs, n_jobs, progress, cancel), simulated)


def held_out_curve(
    train: Dataset, test: Dataset, settings: Settings, epochs: int, kernel: Any
) -> Curve:
    return curve_of(snapshot.test for snapshot in training(train, test, settings, epochs, kernel))


def curve_of(epochs: Iterable[Scores | None]) -> Curve:
    curve = []
    for scores in epochs:
        if scores is None:
            raise InputError("A split has no test sequences.")
        curve.append((scores.accuracy, scores.balanced_accuracy, scores.majority_rate))
    return curve


def repeated_folds(data: Dataset, folds: int, repeats: int, seed: int) -> list[Split]:
    """The splits of `repeats` cross-validations, each dealt anew."""
    limits.whole_number("folds", folds, 2, limits.SWEEP_RUNS)
    limits.whole_number("repeats", repeats, 1, limits.SWEEP_RUNS)
    limits.check(folds * repeats, limits.SWEEP_RUNS, "runs", "Repeat less often.")
    if np.sum(np.bincount(data.label_codes()) > 1) < 2:
        raise InputError("Cross-validation needs two classes that have two sequences or more.")
    if len(data) < folds:
        raise InputError(f"{folds} folds need {folds} sequences or more, not {len(data)}.")
    return [split for repeat in range(repeats) for split in data.folds(folds, seed + repeat)]


def folds_in_words(folds: int, repeats: int) -> str:
    return f"{folds}-fold cross-validation" + (f", {repeats} times over" if repeats > 1 else "")
