"""Brings the views up to date with the state, never faster than the browser paints them."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any, Protocol

from bokeh.document import Document
from panel.io import unlocked
from panel.io.state import set_curdoc

from ..ui.browser import Browser
from ..ui.html import Html
from .jobs import SLOW, TICK
from .link import query_of
from .session import Session
from .state import DRAWING, State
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


async def on_document(document: Document, change: Callable[[], object]) -> None:
    """Only a callback of the document may change its models. The changes go as one message."""
    sent = asyncio.get_running_loop().create_future()

    async def send() -> None:
        if sent.cancelled():
            return
        try:
            with set_curdoc(document), unlocked():
                change()
            sent.set_result(None)
        except Exception as error:
            sent.set_exception(error)

    document.add_next_tick_callback(send)
    await sent


class Painter:
    """Views that are hidden, or whose inputs are as before, cost nothing.

    The `bars` are quick, and are kept up to date while the `plots` take their time.
    """

    def __init__(
        self,
        session: Session,
        bars: Sequence[Drawable],
        plots: Sequence[Drawable],
        browser: Browser,
        document: Document,
    ) -> None:
        self._store, self._jobs, self._player = session.store, session.jobs, session.player
        self._bars, self._views = bars, [*bars, *plots]
        self._browser, self._document = browser, document
        self._last: dict[Drawable, tuple[Watched, float]] = {}
        self._attach: Callable[[], None] | None = None

    async def run(self, attach: Callable[[], None]) -> None:
        """`attach` puts the views on the page, along with their first frame."""
        self._attach = attach
        try:
            with suppress(TimeoutError):  # a quick run is worth waiting for
                await asyncio.wait_for(self._player.settled(), TICK)
            await self._follow_the_state()
        finally:
            # No page connects twice, so Bokeh may free its charts as soon as it is closed.
            if (context := self._document.session_context) and context.session:
                context.session.request_expiration()

    async def _follow_the_state(self) -> None:
        self._store.touch()  # the painter of the page before may have taken the last change
        while True:
            state = await self._store.take()
            try:
                await self._paint(state)
            except Exception as error:
                self._browser.ready.set()  # no word will come of a frame that was never sent
                self._store.fail(error)

    async def _paint(self, state: State) -> None:
        heard = {view: view.html.heard for view in self._views}
        preparing = self._jobs.start(self._prepared(self._views, state), DRAWING, SLOW)
        try:
            while not (await asyncio.wait([preparing], timeout=TICK))[0]:
                now = self._store.state
                if now.recipe is not state.recipe or (now.loading and not state.loading):
                    return  # these plots are no longer wanted
                await self._paint_bars()
                heard = {view: heard[view] for view in heard if view not in self._bars}
            drawings = {view: d for view, d in preparing.result().items() if view in heard}
            await self._send(state, drawings, heard)
        finally:
            preparing.cancel()

    async def _paint_bars(self) -> None:
        state, heard = self._store.state, {view: view.html.heard for view in self._bars}
        await self._send(state, await self._prepared(self._bars, state), heard)

    async def _send(
        self, state: State, drawings: dict[Drawable, _Drawing], heard: dict[Drawable, int]
    ) -> None:
        await self._browser.ready.wait()
        await on_document(self._document, lambda: self._draw(state, drawings, heard))

    async def _prepared(self, views: Sequence[Drawable], state: State) -> dict[Drawable, _Drawing]:
        return await self._jobs.run(self._prepare, views, state)

    def _prepare(self, views: Sequence[Drawable], state: State) -> dict[Drawable, _Drawing]:
        drawings = {}
        for view in views:
            drawing = _Drawing(Watched(state), time.monotonic())
            try:
                if not self._is_stale(view, state):
                    continue
                drawing.prepared = view.prepare(drawing.state)
            except CancelledError:
                raise
            except Exception as error:
                drawing.error = error
            drawings[view] = drawing
        return drawings

    def _is_stale(self, view: Drawable, state: State) -> bool:
        if view not in self._last:
            return view in self._bars or view.is_visible(state)
        if not view.is_visible(state):
            return False
        old, when = self._last[view]
        changes = old.changes(state)
        if state.playing and time.monotonic() - when < view.rest:
            changes -= {"snapshot", "history"}
        return bool(changes)

    def _draw(
        self, state: State, drawings: dict[Drawable, _Drawing], heard: dict[Drawable, int]
    ) -> None:
        for view, drawing in drawings.items():
            self._last[view] = drawing.state, drawing.when
            try:
                if drawing.error:
                    raise drawing.error
                view.draw(drawing.state, drawing.prepared)
            except Exception as error:
                view.draw_hint(drawing.state, describe(error))
        for view, serial in heard.items():
            view.html.answer(serial)
        if self._attach:
            self._attach()
            self._attach = None
        self._browser.send_frame(
            state.theme,
            query=self._browser.query if state.loading or not state.history else query_of(state),
            modal=bool(state.files.dialog),
            guarded=state.has_own_work,
        )
