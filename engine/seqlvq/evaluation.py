"""Scores with their spread, from many runs on joblib: threads by default, or any backend."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass
from threading import Event

import numpy as np
from joblib import Parallel, delayed

from . import limits
from .data.dataset import Dataset
from .errors import InputError
from .settings import Settings
from .threads import thread_count
from .trainer import Trainer

Progress = Callable[[int, int], None]
"""Called with the number of finished runs and their total."""

Trial = tuple[Dataset, Dataset, Settings]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Held-out scores of several runs: (runs, epochs + 1) curves, and a majority rate each."""

    accuracy: np.ndarray
    balanced_accuracy: np.ndarray
    majority_rate: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> "Evaluation":
        """From the (runs, epochs + 1, 3) scores of `run_trials`."""
        return cls(scores[..., 0], scores[..., 1], scores[:, -1, 2])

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


def evaluate(
    splits: Iterable[tuple[Dataset, Dataset]],
    settings: Settings | None = None,
    epochs: int = 10,
    *,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Evaluation:
    """Train on each (train, test) pair of `splits`, and score every epoch.

    Cross-validation is `evaluate(data.folds(5))`, and repeated splits are
    `evaluate(data.split(0.5, seed) for seed in range(5))`.
    """
    trials = [(train, test, settings or Settings()) for train, test in splits]
    return Evaluation.of(run_trials(trials, epochs, n_jobs, progress, cancel))


def run_trials(
    trials: list[Trial],
    epochs: int,
    n_jobs: int | None,
    progress: Progress | None,
    cancel: Event | None,
) -> np.ndarray:
    """(trials, epochs + 1, 3): accuracy, balanced accuracy and majority rate.

    Setting `cancel`, which only threads can share, raises `CancelledError` within an epoch.
    """
    limits.check_epochs(epochs)
    if not trials:
        raise InputError("There is nothing to run.")
    thread_count(n_jobs)  # names a bad value
    jobs = (
        delayed(_trial)(train, test, settings.changed(), epochs, cancel)
        for train, test, settings in trials
    )
    parallel = Parallel(n_jobs or -1, prefer="threads", return_as="generator", batch_size=1)
    results = []
    with closing(parallel(jobs)) as finished:
        for scores in finished:
            results.append(scores)
            if progress:
                progress(len(results), len(trials))
    return np.array(results)


def _trial(
    train: Dataset, test: Dataset, values: dict, epochs: int, cancel: Event | None
) -> list[tuple[float, float, float]]:
    scores, trainer = [], None
    for _ in range(epochs + 1):
        if cancel and cancel.is_set():
            raise CancelledError
        if trainer is None:
            trainer = Trainer(train, test, Settings(**values), n_jobs=1)
        else:
            trainer.step()
        if (found := trainer.snapshot.test) is None:
            raise InputError("A split has no test sequences.")
        scores.append((found.accuracy, found.balanced_accuracy, found.majority_rate))
    return scores
