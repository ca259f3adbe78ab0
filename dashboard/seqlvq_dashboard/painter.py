"""Brings the views up to date with the state, never faster than the browser paints them."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from bokeh.document import Document
from panel.io import unlocked
from panel.io.state import set_curdoc

from .link import query_of
from .state import State, Store, describe
from .ui.browser import Browser
from .views.base import View


class Painter:
    """Views that are hidden, or whose inputs are as before, cost nothing."""

    def __init__(
        self, store: Store, views: Sequence[View], browser: Browser, document: Document
    ) -> None:
        self._store, self._views, self._browser, self._document = store, views, browser, document
        self._last: dict[View, tuple[State, float]] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="seqlvq-painter")
        self._loaded = asyncio.Event()
        document.on_event("document_ready", lambda _: self._loaded.set())
        self._task = asyncio.ensure_future(self._run())

    def close(self) -> None:
        self._task.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            state = await self._store.take()
            stale = [view for view in self._views if self._is_stale(view, state)]
            prepared = await loop.run_in_executor(self._thread, _prepare, stale, state)
            await self._browser.ready.wait()
            # A frame can ride along with the document, but Panel loses one sent while that loads.
            session = self._document.session_context.session
            if session and session.connection_count:
                await self._loaded.wait()
            drawn = asyncio.Event()  # only a callback of the document may change its models
            self._document.add_next_tick_callback(partial(self._draw, state, prepared, drawn))
            await drawn.wait()

    def _is_stale(self, view: View, state: State) -> bool:
        if not view.is_visible(state):
            return False
        if view in self._last:
            old, when = self._last[view]
            changed = {name for name in view.needs if getattr(state, name) != getattr(old, name)}
            if state.playing and state.run is old.run and time.monotonic() - when < view.rest:
                changed -= {"snapshot", "history"}
            if not changed:
                return False
        self._last[view] = state, time.monotonic()
        return True

    def _draw(self, state: State, prepared: dict[View, Any], drawn: asyncio.Event) -> None:
        drawn.set()
        with set_curdoc(self._document), unlocked():  # sends all changes as one message
            for view, result in prepared.items():
                try:
                    if isinstance(result, Exception):
                        raise result
                    view.draw(state, result)
                except Exception as error:
                    view.draw_hint(state, describe(error))
            query = query_of(state) if state.history and not state.playing else None
            self._browser.send_frame(state.theme, query)


def _prepare(views: list[View], state: State) -> dict[View, Any]:
    prepared: dict[View, Any] = {}
    for view in views:
        try:
            prepared[view] = view.prepare(state)
        except Exception as error:
            prepared[view] = error
    return prepared
