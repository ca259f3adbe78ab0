"""Where many runs take place: on this machine's threads, or on a Dask cluster."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import seqlvq

from . import settings

WAIT_SECONDS = 10


def add_arguments(parser: ArgumentParser) -> None:
    settings.add_jobs(parser)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at tcp://HOST:PORT."
    )


@contextmanager
def backend(args: Namespace) -> Iterator[None]:
    """Send joblib's work to the cluster, if one was named."""
    if args.scheduler is None:
        yield
        return
    import joblib

    with _connect(args.scheduler) as client, joblib.parallel_config("dask", client=client):
        _check(client, args.scheduler)
        try:
            yield
        except Exception:
            if client.status == "running":
                raise
            raise seqlvq.InputError(f"The Dask scheduler at {args.scheduler} is gone.") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise seqlvq.InputError("--scheduler needs Dask: pip install 'seqlvq[dask]'") from None
    try:
        return Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except OSError, ValueError, RuntimeError:
        raise seqlvq.InputError(f"No Dask scheduler answers at {address!r}.") from None


def _check(client: Any, address: str) -> None:
    """joblib would wait for ever on a cluster that cannot unpack its tasks."""
    from importlib.metadata import version

    try:
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except TimeoutError:
        raise seqlvq.InputError(f"The Dask cluster at {address} has no workers.") from None
    needed = version("seqlvq")
    try:
        found = {
            client.run_on_scheduler(version, "seqlvq"),
            *client.run(version, "seqlvq").values(),
        }
    except ImportError:
        found = set()
    if found != {needed}:
        raise seqlvq.InputError(f"Install seqlvq {needed} on the Dask scheduler and every worker.")
