"""Many runs at once, on joblib: threads by default, or any backend."""

from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from joblib import Parallel, delayed

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..progress import Team, as_part, checking, report
from ..threads import thread_count
from ..training.settings import Settings
from ..training.snapshot import Snapshot
from ..training.trainer import Trainer

Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the number of finished runs and their total."""

Trial = tuple[Dataset, Dataset | None, Settings]


def run_trials(
    trials: Sequence[Trial],
    epochs: int,
    observe: Callable[[Snapshot], Result],
    *,
    kernel: Any = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
    last_only: bool = False,
) -> list[list[Result]]:
    """What `observe` makes of each trial's snapshots. A `kernel` is fitted anew in each.

    Setting `cancel` raises `CancelledError`: within an epoch on threads, and after the next run
    on other processes.
    """
    limits.whole_number("epochs", epochs, 0, limits.EPOCHS)
    if not trials:
        raise InputError("There is nothing to run.")
    thread_count(n_jobs)  # names a bad value
    stop, kernel = _Stop(cancel), kernel and kernel.unfitted()
    first = epochs if last_only else 0
    # Data sets travel inside each task. Scattered to a Dask worker, they would die with it.
    team, shared = Team("Training", len(trials)), (kernel, first, epochs, observe, stop)
    jobs = (delayed(team.do)(k, _trial, trial, *shared) for k, trial in enumerate(trials))
    results = []
    finished = _in_order(jobs, n_jobs or -1)
    try:
        for observed in finished:
            stop.check()
            results.append(observed)
            if progress:
                progress(len(results), len(trials))
    except BaseException as error:
        stop.failed = True
        finished.throw(error)  # joblib drops the waiting runs; `close` would warn about them
        raise
    return results


def _in_order(jobs: Iterable[Any], n_jobs: int) -> Generator[Any, None, None]:
    """The results, each as soon as it is there if the backend can do that."""
    try:
        parallel = Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1)
    except ValueError:  # multiprocessing gives all results at once
        parallel = Parallel(n_jobs, batch_size=1)
    yield from parallel(jobs)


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
    trial: Trial,
    kernel: Any,
    first: int,
    last: int,
    observe: Callable[[Snapshot], Result],
    stop: _Stop,
) -> list[Result]:
    observed = []
    with checking(stop.check):
        for epoch in range(last + 1):
            with as_part("Training", epoch, last + 1):
                report("Training", 0.0)
                if epoch == 0:
                    trainer = Trainer(*trial, kernel=kernel, n_jobs=1)
                else:
                    trainer.step()
            if epoch >= first:
                observed.append(observe(trainer.snapshot))
    return observed
