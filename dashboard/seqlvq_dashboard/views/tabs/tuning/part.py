"""What the parts of the Tuning tab share."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import seqlvq
from seqlvq import Settings, limits

from ....session import trials
from ....session.downloads import file_stem
from ....session.state import State
from ....session.tuning_state import Kept
from ....ui.controls import entry, labelled, select
from ....ui.html import Node, el
from ...parts.base import View
from ...parts.saver import Saver
from .plots import Figure

DOUBLE_CLICK = 0.5  # seconds
_SETTING = re.compile(rf"\b({'|'.join(Settings.names())})\b")


class Part:
    """None of its methods but the handlers may touch the page, as they run off the loop."""

    def __init__(self, view: View, saver: Saver) -> None:
        self.view, self.store, self.saver = view, view.store, saver
        self._clicks: dict[str, float] = {}

    def note_click(self, deed: str) -> None:
        self._clicks[deed] = time.monotonic()

    def is_second_click(self, deed: str) -> bool:
        return deed in self._clicks and time.monotonic() - self._clicks[deed] < DOUBLE_CLICK

    def set(self, **changes: Any) -> None:
        self.store.set(tuning=replace(self.store.state.tuning, **changes))

    def count_field(self, state: State, name: str, help: str, least: int, most: int) -> Node:
        def enter(text: str) -> None:
            self.set(**{name: limits.parse_whole(name, text, least, most)})

        return labelled(entry(name.capitalize(), help, getattr(state.tuning, name), enter))

    def fields(self, state: State) -> list[Node]:
        """Those that stand beside the switch."""
        return []

    def more_fields(self, state: State) -> Node:
        """A row below the switch."""
        return None

    def body(self, state: State) -> list[Node]:
        raise NotImplementedError

    def figure(self, state: State) -> Figure | None:
        raise NotImplementedError


class Trial(Part):
    """A part that has the engine train many runs, and shows one of its results."""

    kind: str
    noun: str
    hint: str

    def draw(self, kept: Kept) -> Any:
        """The figure, as it is downloaded."""
        raise NotImplementedError

    def basis(self, kept: Kept) -> str:
        return str(kept.result.basis)

    def table(self, kept: Kept) -> list[list[str]]:
        return kept.result.table()

    def advice(self, state: State, kept: Kept) -> Node:
        """What stands between the verdict and the table."""
        return None

    def row(self, state: State, kept: Kept, place: int, cells: list[Node]) -> Node:
        return el("tr", *cells, el("td"))

    def start(self) -> None:
        """A result needs the whole page, which it takes now and not while the user reads."""
        self.set(mode=self.kind)
        self.store.set(enlarged="tabs")
        self.note_click("start")
        trials.start(self.view.session, self.kind)

    def use(self, kept: Kept, settings: Settings, on_kernel: bool = True) -> None:
        if not self.is_second_click("start"):  # which would meet what has moved under the pointer
            trials.use(self.view.session, kept, settings, on_kernel)

    def body(self, state: State) -> list[Node]:
        if not (kept := state.tuning.shown(self.kind)):
            return [el("p.hint", self.hint)]
        result, (headings, *rows) = kept.result, self.table(kept)
        differences = trials.differences(state, kept)

        def words(text: str) -> str:
            return plain(
                text.replace("current settings", "earlier settings") if differences else text
            )

        head = el("tr", *(el("th", words(heading)) for heading in headings), el("th"))
        lines = (
            self.row(state, kept, place, [el("td", words(cell)) for cell in cells])
            for place, cells in enumerate(rows)
        )
        return [
            outdated(differences),
            el("p.verdict", words(result.verdict)),
            el("p.small.muted.basis", plain(f"On the training rows: {self.basis(kept)}.")),
            self.advice(state, kept),
            el("div.table", el("table.scores", el("tbody", head, *lines))),
            el("p.small.muted", plain(" ".join(result.remarks))),
            el("div.row.compact.wrap.takeaway", self._downloads(kept), self._earlier(state, kept)),
        ]

    def _downloads(self, kept: Kept) -> Node:
        basis = kept.result.basis
        name = f"{file_stem(basis.name, basis.simulated)}-{self.noun.lower()}-{kept.number}"
        return self.saver.buttons(
            name, lambda: seqlvq.export.result_csv(kept.result), lambda: self.draw(kept)
        )

    def _earlier(self, state: State, shown: Kept) -> Node:
        own = {one.number: one for one in reversed(state.tuning.of_kind(self.kind))}
        if len(own) < 2:
            return None
        return select(
            "Result shown",
            "Earlier results are kept.",
            {n: plain(f"{self.noun} {n}: {self.about(one)}") for n, one in own.items()},
            shown.number,
            lambda number: self.set(chosen=own[number]),
        )

    def about(self, kept: Kept) -> str:
        return f"{kept.recipe.data.title}, {kept.result.basis.settings_in_words}"


def plain(text: str) -> str:
    """The engine's words, with each setting called as its field is."""
    return _SETTING.sub(lambda name: name[0].replace("_", " "), text)


def outdated(differences: Sequence[str]) -> Node:
    if not differences:
        return None
    return el("p.small.outdated", el("b", "Out of date: "), plain(f"{'; '.join(differences)}."))


def line_key(colour: str, dashed: bool = False) -> Node:
    return el("span.key", style=f"--key:{colour};--dash:{'dashed' if dashed else 'solid'}")
