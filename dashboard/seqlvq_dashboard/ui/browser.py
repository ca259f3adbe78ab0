"""What concerns the whole window: keys, the URL, the theme, the connection, and painted frames."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import panel as pn
import param
from panel.custom import JSComponent

from .theme import Theme

_HEAD = Path(__file__).with_name("head.html").read_text("utf-8")


@dataclass(frozen=True)
class Greeting:
    """What a page knows of the one that its tab showed before."""

    browser: str  # a name that all tabs of one browser share
    key: str
    same_address: bool
    had_work: bool


class Listener(Protocol):
    def greeted(self, greeting: Greeting) -> None: ...
    def pressed(self, key: str) -> None: ...
    def resized(self, rem: int, narrow: bool) -> None: ...


class Browser(JSComponent):
    frame = param.Integer(0)
    query = param.String("")
    colours = param.String("")
    large = param.Boolean(False)
    modal = param.Boolean(False, doc="A dialog has the keys.")
    guarded = param.Boolean(False, doc="Leaving the page would lose work.")
    key = param.String("", doc="With which the tab's next page finds the session.")
    echo = param.Integer(0, doc="The last heartbeat that has arrived.")
    ended = param.Boolean(False, doc="The session is no more.")

    _esm = Path(__file__).with_name("browser.js")

    def __init__(self, theme: Theme, call: Callable[..., object], listener: Listener) -> None:
        """`call(function, *arguments)` leads to the server's loop."""
        super().__init__(colours=theme.css, large=theme.large, margin=0)
        pn.state.curdoc.template = _HEAD
        self._call, self._listener = call, listener
        self.ready = asyncio.Event()  # set while the browser has no frame left to paint
        self.ready.set()
        self.on_msg(self._hear)

    def send_frame(self, theme: Theme, **values: Any) -> None:
        self.ready.clear()
        self.param.update(frame=self.frame + 1, colours=theme.css, large=theme.large, **values)

    def _hear(self, event: Any) -> None:
        match event.data:
            case {"beat": int(beat)}:
                self.echo = beat
            case message:
                self._call(self._receive, message)

    def _receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"painted": int(frame)} if frame == self.frame:
                self.ready.set()
            case {"key": str(key)}:
                self._listener.pressed(key)
            case {"size": [int(pixels), bool(narrow)]} if 8 <= pixels <= 64:
                self._listener.resized(pixels, narrow)
            case {"hello": [str(browser), str(key), bool(same_address), bool(had_work)]}:
                self._listener.greeted(Greeting(browser[:40], key, same_address, had_work))
