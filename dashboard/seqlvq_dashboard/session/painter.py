"""Brings the views up to date with the state, never faster than the browser paints them."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Protocol

from bokeh.document import Document
from panel.io import unlocked
from panel.io.state import set_curdoc

from ..ui.browser import Browser
from ..ui.html import Html
from .link import query_of
from .session import Session
from .state import State
from .store import describe

_FIELDS = frozenset(field.name for field in fields(State))


class Drawable(Protocol):
    """See `View`."""

    html: Html
    rest: float

    def is_visible(self, state: State) -> bool: ...
    def prepare(self, state: State) -> Any: ...
    def draw(self, state: State, prepared: Any) -> None: ...
    def draw_hint(self, state: State, text: str) -> None: ...


class Watched(State):
    """A state that notes which of its fields are read, so that no view can forget an input."""

    read: set[str]

    def __init__(self, state: State) -> None:
        vars(self).update(vars(state), read=set())

    def __getattribute__(self, name: str) -> Any:
        if name in _FIELDS:
            self.read.add(name)
        return super().__getattribute__(name)

    def changes(self, state: State) -> set[str]:
        """The fields that were read, and that are different in `state`."""
        return {name for name in self.read.copy() if vars(self)[name] != getattr(state, name)}


@dataclass
class _Drawing:
    state: Watched
    when: float
    prepared: Any = None
    error: Exception | None = None


class Painter:
    """Views that are hidden, or whose inputs are as before, cost nothing."""

    def __init__(
        self, session: Session, views: Sequence[Drawable], browser: Browser, document: Document
    ) -> None:
        self._store, self._jobs = session.store, session.jobs
        self._views, self._browser, self._document = views, browser, document
        self._last: dict[Drawable, tuple[Watched, float]] = {}
        self._loaded = asyncio.Event()
        document.on_event("document_ready", lambda _: session.attempt(self._loaded.set))

    async def run(self) -> None:
        while True:
            state = await self._store.take()
            try:
                await self._paint(state)
            except Exception as error:
                self._browser.ready.set()  # no word will come of a frame that was never sent
                self._store.fail(error)

    async def _paint(self, state: State) -> None:
        heard = [view.html.heard for view in self._views]
        drawings = await self._jobs.run(self._prepare, state)
        await self._browser.ready.wait()
        # A frame can ride along with the document, but Panel loses one sent while that loads.
        session = self._document.session_context.session
        if session and session.connection_count:
            await self._loaded.wait()
        sent = asyncio.get_running_loop().create_future()

        async def send() -> None:  # only a callback of the document may change its models
            if sent.cancelled():
                return
            try:
                with set_curdoc(self._document), unlocked():  # all changes go as one message
                    self._draw(state, drawings, heard)
                sent.set_result(None)
            except Exception as error:
                sent.set_exception(error)

        self._document.add_next_tick_callback(send)
        await sent

    def _prepare(self, state: State) -> dict[Drawable, _Drawing]:
        drawings = {}
        for view in self._views:
            drawing = _Drawing(Watched(state), time.monotonic())
            try:
                if not self._is_stale(view, state):
                    continue
                drawing.prepared = view.prepare(drawing.state)
            except Exception as error:
                drawing.error = error
            drawings[view] = drawing
        return drawings

    def _is_stale(self, view: Drawable, state: State) -> bool:
        if not view.is_visible(state):
            return False
        if view not in self._last:
            return True
        old, when = self._last[view]
        changes = old.changes(state)
        if state.playing and time.monotonic() - when < view.rest:
            changes -= {"snapshot", "history"}
        return bool(changes)

    def _draw(self, state: State, drawings: dict[Drawable, _Drawing], heard: list[int]) -> None:
        for view, drawing in drawings.items():
            self._last[view] = drawing.state, drawing.when
            try:
                if drawing.error:
                    raise drawing.error
                view.draw(drawing.state, drawing.prepared)
            except Exception as error:
                view.draw_hint(drawing.state, describe(error))
        for view, serial in zip(self._views, heard, strict=True):
            view.html.answer(serial)
        query = query_of(state) if state.history and not state.playing else None
        self._browser.send_frame(state.theme, query)
