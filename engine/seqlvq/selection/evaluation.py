"""Scores with their spread, from many runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np

from .. import markup
from ..data.dataset import Dataset
from ..errors import InputError
from ..training.settings import Settings
from ..training.snapshot import Snapshot
from .trials import Progress, Trial, run_trials


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Held-out scores of several runs: (runs, epochs + 1) curves, and a majority rate each."""

    accuracy: np.ndarray
    balanced_accuracy: np.ndarray
    majority_rate: np.ndarray
    simulated: bool = False

    @classmethod
    def of(cls, scores: np.ndarray, simulated: bool = False) -> "Evaluation":
        """From the (runs, epochs + 1, 3) scores of `score_trials`."""
        return cls(scores[..., 0], scores[..., 1], scores[:, -1, 2], simulated)

    def summary(self) -> dict[str, float]:
        """Means and standard deviations over the runs, at the last epoch."""
        found = {"majority_rate": float(self.majority_rate.mean())}
        for name in ("accuracy", "balanced_accuracy"):
            last = getattr(self, name)[:, -1]
            spread = last.std(ddof=1) if len(last) > 1 else 0
            found |= {name: float(last.mean()), f"{name}_std": float(spread)}
        return found

    def __str__(self) -> str:
        return (
            "accuracy {accuracy:.1%} ± {accuracy_std:.1%}, balanced {balanced_accuracy:.1%} ± "
            "{balanced_accuracy_std:.1%}, majority class {majority_rate:.1%}"
        ).format(**self.summary())

    def _repr_html_(self) -> str:
        runs, epochs = self.accuracy.shape
        title = f"Held-out scores of {runs:,} runs at epoch {epochs - 1:,}"
        return markup.card(title, markup.scores([{}], [self.summary()]), simulated=self.simulated)


def evaluate(
    splits: Iterable[tuple[Dataset, Dataset]],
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
    trials = [(train, test, settings or Settings()) for train, test in splits]
    options = {"kernel": kernel, "n_jobs": n_jobs, "progress": progress, "cancel": cancel}
    simulated = any(train.simulated or (test and test.simulated) for train, test, _ in trials)
    return Evaluation.of(score_trials(trials, epochs, **options), simulated)


def score_trials(trials: Sequence[Trial], epochs: int, **options: Any) -> np.ndarray:
    """(trials, epochs + 1, 3): accuracy, balanced accuracy and majority rate."""
    return np.array(run_trials(trials, epochs, _test_scores, **options))


def _test_scores(snapshot: Snapshot) -> tuple[float, float, float]:
    if (found := snapshot.test) is None:
        raise InputError("A split has no test sequences.")
    return found.accuracy, found.balanced_accuracy, found.majority_rate
