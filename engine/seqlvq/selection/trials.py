"""Many runs at once, on joblib: threads by default, or any backend."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event
from typing import Any

from joblib import Parallel, delayed

from .. import limits
from ..data.dataset import Dataset
from ..errors import InputError
from ..progress import Team, as_part, checking, report
from ..threads import thread_count
from ..training.settings import Settings
from ..training.snapshot import Snapshot
from ..training.trainer import Trainer

Progress = Callable[[int, int], None]
"""Called with the number of finished runs and their total."""


def run_all[Outcome](
    runs: Sequence[Callable[[], Outcome]],
    n_jobs: int | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> list[Outcome]:
    """What each run returns, in order.

    Setting `cancel` raises `CancelledError`: within an epoch on threads, and after the next run
    on other processes.
    """
    if not runs:
        raise InputError("There is nothing to run.")
    thread_count(n_jobs)  # names a bad value
    # Data sets travel inside each task. Scattered to a Dask worker, they would die with it.
    team, stop = Team("Training", len(runs)), _Stop(cancel)
    jobs = (delayed(team.do)(k, stop.guard, run) for k, run in enumerate(runs))
    outcomes = []
    finished = _in_order(jobs, n_jobs or -1)
    try:
        for outcome in finished:
            stop.check()
            outcomes.append(outcome)
            if progress:
                progress(len(outcomes), len(runs))
    except BaseException as error:
        stop.failed = True
        finished.throw(error)  # joblib drops the waiting runs; `close` would warn about them
        raise
    return outcomes


def training(
    train: Dataset, test: Dataset | None, settings: Settings, epochs: int, kernel: Any = None
) -> Iterator[Snapshot]:
    """One run's snapshots from epoch 0 on, on one thread. A `kernel` is fitted anew."""
    limits.whole_number("epochs", epochs, 0, limits.EPOCHS)
    kernel = kernel and kernel.unfitted()
    for epoch in range(epochs + 1):
        with as_part("Training", epoch, epochs + 1):
            report("Training", 0.0)
            if epoch == 0:
                trainer = Trainer(train, test, settings, kernel=kernel, n_jobs=1)
            else:
                trainer.step()
        yield trainer.snapshot


def _in_order(jobs: Iterable[Any], n_jobs: int) -> Generator[Any]:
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

    def guard[Outcome](self, run: Callable[[], Outcome]) -> Outcome:
        with checking(self.check):
            self.check()
            return run()

    def __reduce__(self) -> tuple[type, tuple]:
        return _Stop, ()  # only threads can share an event
