"""The one thread pool that all compiled kernels share.

The kernels release the GIL. numba's `parallel=True` is avoided because it aborts the process
when two threads enter it at once, as two browser tabs would.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from threadpoolctl import OpenBLASController, ThreadpoolController

from .errors import InputError

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(n_jobs: int | None) -> int:
    """Threads meant by `n_jobs`: None and -1 are all cores, -2 all but one, and so on."""
    if n_jobs == 0:
        raise InputError("n_jobs cannot be 0; use 1 for one thread or -1 for all cores.")
    if n_jobs is None:
        return CORES
    return n_jobs if n_jobs > 0 else max(1, CORES + 1 + n_jobs)


@cache
def _pool(pid: int) -> ThreadPoolExecutor:
    # Keyed by process, since a forked child inherits the pool but not its threads.
    # Threads start only on demand. There is room for many jobs, as a held one keeps its own.
    return ThreadPoolExecutor(CORES * 64, thread_name_prefix="seqlvq")


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None = None
) -> list[Result]:
    """`[function(item) for item in items]` on up to `n_jobs` threads, the caller's among them."""
    tasks = list(enumerate(items))
    extra = min(thread_count(n_jobs), len(tasks)) - 1
    if extra < 1:
        return [function(item) for _, item in tasks]
    queue = iter(tasks)
    results: list[Any] = [None] * len(tasks)

    def work() -> None:
        try:
            for index, item in queue:
                results[index] = function(item)
        finally:
            for _ in queue:  # after an error or Ctrl-C, leave nothing for the other threads
                pass

    helpers = [_pool(os.getpid()).submit(work) for _ in range(extra)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def row_blocks(shape: tuple[int, ...], cells: int = 2**18) -> list[slice]:
    """Slices of the rows of a matrix, with about `cells` cells each, whatever the thread count."""
    rows, width = shape
    step = max(1, cells // max(width, 1))
    return [slice(start, start + step) for start in range(0, rows, step)]


class _BlasUser(NamedTuple):
    thread: int
    limiter: Any  # the same for all users


_blas_lock = threading.Lock()
_blas_users: list[_BlasUser] = []
# From 3.8, threadpoolctl ignores all other threads until the one that set a limit lets go.
_hand_over = getattr(OpenBLASController, "clear_controlling_thread", lambda: None)


@cache
def _controller() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401 (a controller sees only the libraries that are loaded)

    return ThreadpoolController()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on one thread, so that its sums do not depend on the number of cores.

    The limit is process-wide: the first thread in sets it, and the last one out lifts it.
    """
    with _blas_lock:
        if _blas_users:
            limiter = _blas_users[0].limiter
        else:
            limiter = _controller().limit(limits=1, user_api="blas")
        user = _BlasUser(threading.get_ident(), limiter)
        _blas_users.append(user)
        _hand_over()
    try:
        yield
    finally:
        with _blas_lock:
            _leave_blas(user)


def _leave_blas(user: _BlasUser) -> None:
    _blas_users.remove(user)
    if not _blas_users:
        user.limiter.restore_original_limits()
        _hand_over()


def _after_fork() -> None:
    """Only the forking thread lives on in the child, so the others can never leave."""
    for user in [user for user in _blas_users if user.thread != threading.get_ident()]:
        _leave_blas(user)
    _blas_lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_blas_lock.acquire, after_in_parent=_blas_lock.release, after_in_child=_after_fork
    )
