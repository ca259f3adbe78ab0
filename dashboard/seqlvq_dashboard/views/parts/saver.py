"""Buttons within a view that download what it shows."""

from collections.abc import Callable
from typing import Any

import seqlvq

from ...session.jobs import SLOW
from ...session.session import Session
from ...ui.controls import button
from ...ui.courier import Courier
from ...ui.html import Node, el

FIGURE_ENDINGS = "svg", "pdf", "png"


class Saver:
    def __init__(self, session: Session, courier: Courier) -> None:
        self._jobs, self._courier = session.jobs, courier

    def buttons(
        self, name: str, table: Callable[[], str], figure: Callable[[], Any] | None = None
    ) -> Node:
        """One for the `table`, which gives CSV, and one for each format of the `figure`."""

        def make(ending: str) -> bytes:
            if figure and ending != "csv":
                return seqlvq.plot.render(figure(), ending)
            return seqlvq.export.file_bytes(f"{name}.csv", table())

        def offer(ending: str) -> Node:
            what, kind = "table" if ending == "csv" else "figure", ending.upper()
            return button(
                f"Download the {what} as {kind}",
                f"Download the {what} as {kind}.",
                lambda: self._save(f"{name}.{ending}", lambda: make(ending)),
                icon="download" if ending == "csv" else None,
                look="chip",
                face=kind,
            )

        return el("div.row.saver", *map(offer, ("csv", *(FIGURE_ENDINGS if figure else ()))))

    def _save(self, name: str, make: Callable[[], bytes]) -> None:
        async def deliver() -> None:
            self._courier.download(name, await self._jobs.run(make))

        self._jobs.start_for_page(deliver(), f"Writing {name}", SLOW)
