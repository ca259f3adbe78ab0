"""Scores with their spread, from many runs on joblib: threads by default, or any backend."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..progress import reporting
from ..threads import thread_count
from ..training.settings import Settings
from ..training.trainer import Trainer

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
    return Evaluation.of(run_trials(trials, epochs, kernel, n_jobs, progress, cancel))


def run_trials(
    trials: list[Trial],
    epochs: int,
    kernel: Any,
    n_jobs: int | None,
    progress: Progress | None,
    cancel: Event | None,
) -> np.ndarray:
    """(trials, epochs + 1, 3): accuracy, balanced accuracy and majority rate.

    Setting `cancel` raises `CancelledError`: within an epoch on threads, and after the next run
    on other processes.
    """
    limits.whole_number("epochs", epochs, 0, limits.EPOCHS)
    if not trials:
        raise InputError("There is nothing to run.")
    thread_count(n_jobs)  # names a bad value
    stop, kernel = _Stop(cancel), kernel and kernel.unfitted()
    # Data sets travel inside each task. Scattered to a Dask worker, they would die with it.
    jobs = (
        delayed(_trial)((train, test), settings, kernel, epochs, stop)
        for train, test, settings in trials
    )
    parallel = Parallel(n_jobs or -1, prefer="threads", return_as="generator", batch_size=1)
    results = []
    finished = parallel(jobs)
    try:
        for scores in finished:
            stop.check()
            results.append(scores)
            if progress:
                progress(len(results), len(trials))
    except BaseException as error:
        stop.failed = True
        finished.throw(error)  # joblib drops the waiting runs; `close` would warn about them
        raise
    return np.array(results)


@dataclass
class _Stop:
    """Ends the runs under way after a cancel, an error or Ctrl-C."""

    cancel: Event | None = None
    failed: bool = False

    def check(self) -> None:
        if self.failed or (self.cancel and self.cancel.is_set()):
            raise CancelledError

    def __reduce__(self) -> tuple[type, tuple]:
        return _Stop, ()  # only threads can share an event


def _trial(
    split: tuple[Dataset, Dataset], settings: Settings, kernel: Any, epochs: int, stop: _Stop
) -> list[tuple[float, float, float]]:
    if not split[1]:
        raise InputError("A split has no test sequences.")
    with reporting(lambda *_: stop.check()):
        trainer = Trainer(*split, settings, kernel=kernel, n_jobs=1)
        scores = [trainer.snapshot.test]
        for _ in range(epochs):
            stop.check()
            trainer.step()
            scores.append(trainer.snapshot.test)
    return [(s.accuracy, s.balanced_accuracy, s.majority_rate) for s in scores if s]
