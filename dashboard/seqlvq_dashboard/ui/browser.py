"""What concerns the whole window: keys, the URL, the theme, and word that a frame is painted."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

import param
from panel.custom import JSComponent

from .theme import Theme


class Browser(JSComponent):
    frame = param.Integer(0)
    query = param.String("")
    colours = param.String("")
    large = param.Boolean(False)

    _esm = Path(__file__).with_name("browser.js")

    def __init__(
        self,
        theme: Theme,
        loop: asyncio.AbstractEventLoop,
        on_key: Callable[[str], None],
        on_rem: Callable[[int], None],
    ) -> None:
        super().__init__(colours=theme.css, large=theme.large, margin=0)
        self._on_key, self._on_rem = on_key, on_rem
        self.ready = asyncio.Event()  # set while the browser has no frame left to paint
        self.ready.set()
        self.on_msg(lambda event: loop.call_soon_threadsafe(self._receive, event.data))

    def send_frame(self, theme: Theme, query: str | None) -> None:
        self.ready.clear()
        self.param.update(
            frame=self.frame + 1, colours=theme.css, large=theme.large, query=query or self.query
        )

    def _receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"painted": int(frame)} if frame == self.frame:
                self.ready.set()
            case {"key": str(key)}:
                self._on_key(key)
            case {"rem": int(pixels)} if 8 <= pixels <= 64:
                self._on_rem(pixels)
