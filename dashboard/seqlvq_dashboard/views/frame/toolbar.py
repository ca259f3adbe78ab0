"""The top bar: data, transport, the epoch scrubber, the score and the theme."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from seqlvq.data import DATASETS

from ...session.data_choice import DataChoice
from ...session.state import State, Version
from ...ui.controls import button, select
from ...ui.html import Handler, Node, el
from ..parts.base import View
from ..parts.words import percent
from .lesson import lesson_menu

UPLOAD = "upload"


class Toolbar(View):
    def render(self, state: State, _: None) -> list[Node]:
        settings = button(
            "Settings",
            "Show or hide the settings.",
            lambda: self.store.set(sidebar=not self.store.state.sidebar),
            icon="settings",
            look="icon",
            pressed=state.sidebar,
        )
        menus = self._data(state), lesson_menu(self)
        parts = *menus, *self._transport(state), *self._scrubber(state), _score(state)
        parts += tuple(self._undo(state))
        export = button(
            "Export",
            "Download the model, tables, figures or a script, or copy a link.",
            self.session.intake.open_export,
            icon="download",
            disabled=not state.history or state.loading,
        )
        return [
            el("div.toolbar.row", settings, el("h1", "seqlvq"), *parts, export, *self._theme(state))
        ]

    def _data(self, state: State) -> Node:
        choices = {name: DataChoice.built_in(name) for name in DATASETS}
        options = {name: choice.title for name, choice in choices.items()}
        chosen, seen = state.data.name, Counter[str]()
        for upload in state.uploads:
            key = f"own {id(upload.own)}"
            seen[upload.title] += 1
            again = f" ({seen[upload.title]})" if seen[upload.title] > 1 else ""
            choices[key], options[key] = upload, upload.title + again
            chosen = key if upload.own is state.data.own else chosen

        def choose(key: str) -> None:
            if key == UPLOAD:
                self.session.intake.open()
            else:
                self.player.switch(choices[key])

        options[UPLOAD] = "Your own data…"
        return select("Data", "The sequences to learn from.", options, chosen, choose)

    def _undo(self, state: State) -> list[Node]:
        def one(name: str, keys: str, versions: Sequence[Version], act: Callable[[], None]) -> Node:
            help = (
                f"Bring back {versions[-1]} ({keys})."
                if versions
                else f"There is nothing to {name.lower()}."
            )
            return button(name, help, act, icon=name.lower(), look="icon", disabled=not versions)

        return [
            one("Undo", "Ctrl-Z", state.undo, self.player.undo),
            one("Redo", "Ctrl-Shift-Z", state.redo, self.player.redo),
        ]

    def _transport(self, state: State) -> list[Node]:
        player = self.player
        if state.playing:
            toggle = button(
                "Pause", "Stop training (space).", player.pause, icon="pause", look="primary"
            )
        else:
            toggle = button(
                "Play", "Keep training (space).", player.play, icon="play", look="primary"
            )
        return [
            button("Reset", "Start again with these settings.", player.start, icon="reset"),
            button("Step", "Train one epoch on from the one shown.", player.step, icon="step"),
            toggle,
        ]

    def _scrubber(self, state: State) -> list[Node]:
        epoch, last = (state.snapshot.epoch, state.history.last.epoch) if state.history else (0, 0)
        slider = el(
            "input",
            type="range",
            min=0,
            max=last,
            value=epoch,
            disabled=not last or state.loading,
            on=Handler("Epoch", lambda text: self.player.show(int(text))),
            aria_label="Epoch",
            title="Drag to take every view back in time (left and right arrow keys).",
        )
        if state.loading:
            return [el("span.epoch.row", el("span.spinner"), "Loading", role="status"), slider]
        return [el("span.epoch", f"Epoch {epoch}"), slider]

    def _theme(self, state: State) -> list[Node]:
        def toggle_type() -> None:
            theme = self.store.state.theme
            self.store.set(theme=replace(theme, large=not theme.large), sidebar=theme.large)

        def toggle_dark() -> None:
            theme = self.store.state.theme
            self.store.set(theme=replace(theme, dark=not theme.dark))

        large, dark = state.theme.large, state.theme.dark
        return [
            button(
                "Large type",
                "Larger type, for a projector.",
                toggle_type,
                icon="type",
                look="icon",
                pressed=large,
            ),
            button(
                "Dark mode",
                "Light on dark, plots included.",
                toggle_dark,
                icon="moon",
                look="icon",
                pressed=dark,
            ),
        ]


def _score(state: State) -> Node:
    if not state.history or state.loading:
        return el("span.score")
    part = state.rows("test")[0]
    score, fixed = (state.history.curves[c][state.snapshot.epoch] for c in (part, f"fixed_{part}"))
    return el(
        "span.score",
        f"{part} ",
        el("b", percent(score)),
        None if np.isnan(fixed) else el("span.muted", f" (fixed costs {percent(fixed)})"),
        title="Accuracy now, and that of the same run with costs that never change.",
    )
