"""The dashboard on data in memory, from a notebook or a script."""

import html
import queue
import secrets
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from seqlvq import Dataset, InputError, Settings

from . import server
from .session.data_choice import DataChoice
from .session.link import OFFERED
from .session.recipe import Recipe
from .session.state import State


@dataclass(frozen=True)
class Shown:
    """A dashboard that is being served. As a cell's value, it appears in the notebook."""

    url: str
    height: int

    def _repr_html_(self) -> str:
        url, name = html.escape(self.url), secrets.token_hex(4)
        return (
            f'<iframe src="{url}" name="{name}" title="seqlvq" allow="clipboard-write" '
            f'style="width:100%;height:{self.height}px;border:0"></iframe>'
            f'<a href="{url}" target="_blank" rel="noopener">Open in a tab of its own</a>'
        )


def show(
    data: Dataset | None = None,
    test: Dataset | None = None,
    settings: Settings | None = None,
    *,
    height: int = 720,
    wait: bool | None = None,
) -> Shown:
    """Open the dashboard on `data`, of which half is held out unless `test` is given.

    In a notebook, it appears below the cell. A script opens a browser, and waits for Ctrl-C;
    `wait=False` only starts the server. That listens on this machine alone.
    """
    query = ""
    if any(given is not None for given in (data, test, settings)):
        ticket = secrets.token_urlsafe(18)  # other users of this machine cannot guess it
        OFFERED[ticket] = Recipe(_choice(data, test), settings or Settings())
        query = f"?shown={ticket}"
    url = _address() + query
    if wait is None:
        wait = "ipykernel" not in sys.modules
    if wait:
        print(f"seqlvq is at {url} (Ctrl-C goes on)", flush=True)
        webbrowser.open(url)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(0.5)
    return Shown(url, int(height))


def _choice(data: Dataset | None, test: Dataset | None) -> DataChoice:
    if data is None and test is None:
        return State.data
    parts = [data] if test is None else [data, test]
    if data is None or not all(isinstance(p, Dataset) and p.labels is not None for p in parts):
        raise InputError("show takes labelled data, as in seqlvq.Dataset(sequences, labels).")
    return DataChoice(data.name or "Data", own=(data, test) if test else data)


@cache
def _address() -> str:
    """Start this process's one server, on a thread with its own event loop."""
    port, started = server.free_port(server.LOOPBACK, 0), queue.SimpleQueue[Exception | None]()

    def serve() -> None:
        try:
            running = server.make_server(server.LOOPBACK, port)
            running.start()
        except Exception as error:
            started.put(error)
        else:
            started.put(None)
            running.io_loop.start()

    threading.Thread(target=serve, name="seqlvq-server", daemon=True).start()
    if error := started.get():
        raise error
    return f"http://{server.LOOPBACK}:{port}/"
