"""The top bar: data, transport, the epoch scrubber, the score and the theme."""

from dataclasses import replace

import numpy as np

from seqlvq.data import DATASETS

from ...session.data_choice import DataChoice
from ...session.state import State
from ...ui.controls import button, select
from ...ui.html import Handler, Node, el
from ..parts.base import View
from ..parts.words import percent
from .lesson import lesson_menu

OWN, UPLOAD = "own", "upload"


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
        export = button(
            "Export",
            "Download the model, tables, pictures or a script, or copy a link.",
            self.session.intake.open_export,
            icon="download",
            disabled=not state.history,
        )
        return [
            el("div.toolbar.row", settings, el("h1", "seqlvq"), *parts, export, *self._theme(state))
        ]

    def _data(self, state: State) -> Node:
        def choose(name: str) -> None:
            if name == UPLOAD:
                self.session.intake.open()
            elif name != OWN:  # a given start matrix belongs to the alphabet of the old data
                settings = self.store.state.settings.replace(start_costs=None)
                self.player.start(DataChoice.built_in(name), settings)

        own = state.data.own is not None
        options = {name: info.title for name, info in DATASETS.items()}
        options |= {OWN: state.data.title} if own else {}
        options |= {UPLOAD: "Your own data…"}
        chosen = OWN if own else state.data.name
        return select("Data", "The sequences to learn from.", options, chosen, choose)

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
            disabled=not last,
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
    if not state.history:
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
