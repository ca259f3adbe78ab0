"""Pinned runs: what they are runs of, their curves, and how their costs differ."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import seqlvq
from seqlvq import InputError
from seqlvq.palette import COST_PALETTE, LIGHT

from ....session.downloads import shown_history
from ....session.state import State
from ....session.tuning_state import MOST_PINS, PINS, Pin
from ....ui.controls import button
from ....ui.glossary import ENTRIES
from ....ui.html import Node, el
from ...parts.words import percent
from .part import Part, line_key
from .pin_words import data_words, settings_words
from .plots import Figure

SHADES = 24  # of a thumbnail, each of which is one path
GROWTH = 1.2  # of the epochs between two figures of a playing run


class Pins(Part):
    def pin_button(self) -> Node:
        return button("Pin this run", "Keep the run, up to the epoch shown.", self._pin)

    def _pin(self) -> None:
        state, pins = self.store.state, self.store.state.tuning.pins
        self.set(mode=PINS)
        # Between the two clicks of a double click, a playing run has moved on.
        if state.playing and self.is_second_click("pin"):
            return
        self.note_click("pin")
        if any(pin.history.last is state.snapshot for pin in pins):
            return
        if len(pins) >= MOST_PINS:
            raise InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        number = min(set(range(1, MOST_PINS + 1)) - {pin.number for pin in pins})
        self.set(pins=(*pins, Pin(number, shown_history(state), state.recipe)))

    def _remove(self, pin: Pin) -> None:
        if not self.is_second_click("remove"):  # which would meet the pin that has moved up
            self.note_click("remove")
            pins = tuple(other for other in self.store.state.tuning.pins if other is not pin)
            self.set(pins=pins, compared=None)

    def body(self, state: State) -> list[Node]:
        if not (pins := state.tuning.pins):
            return [el("p.hint", "Pin this run, change a setting, and see the two side by side.")]
        downloads = self.saver.buttons("pins", lambda: _table(pins), self._figure(state).draw)
        return [*(self._row(state, pin) for pin in pins), downloads]

    def _row(self, state: State, pin: Pin) -> Node:
        last, compared, pins = pin.history.last, pin is state.tuning.compared, state.tuning.pins
        title = el(
            "p",
            line_key(_colour(pin)),
            el("b", f"Pin {pin.number}: {percent(last.train.accuracy)}"),
            el("span.small", " held out in training", title=ENTRIES["held out"]),
            el("span.small", f", epoch {last.epoch} "),
            el("span.small.muted.test", f"(test {percent(last.test.accuracy)})")
            if last.test
            else None,
        )
        compare = button(
            f"Compare costs with pin {pin.number}",
            "Show how the costs of the run shown differ from this pin's.",
            lambda: self.set(compared=None if compared else pin),
            look="thumbnail",
            pressed=compared,
            disabled=bool(pin.recipe.driver or state.recipe.driver),
            face=el("span") if pin.recipe.driver else _thumbnail(pin),
        )
        back = button(
            f"Go back to pin {pin.number}",
            "Go back to this run, and train on from it.",
            lambda: self.view.player.adopt(pin.history, pin.recipe),
            icon="reset",
            look="icon",
        )
        drop = button(
            f"Remove pin {pin.number}",
            "Forget it.",
            lambda: self._remove(pin),
            icon="close",
            look="icon",
        )
        facts = settings_words(pin, pins), data_words(pin, pins)
        about = el("div.grow.facts", title, *(el("p.small.muted", words) for words in facts))
        return el("div.row.pin", compare, about, back, drop, aria_label=f"Pin {pin.number}")

    def figure(self, state: State) -> Figure | None:
        return self._figure(state) if state.tuning.pins else None

    def _figure(self, state: State) -> Figure:
        pins, pin, now = state.tuning.pins, state.tuning.compared, shown_history(state)
        # The browser holds on to each replaced plot until play rests, so new ones grow rarer.
        stage = (now.experiment, int(math.log(now.last.epoch + 1, GROWTH)))
        moment = stage if state.playing else now.last
        if pin and not state.recipe.driver:
            palette = state.theme.diverging
            return Figure(
                (pin, moment),
                lambda: seqlvq.plot.cost_difference(now, pin.history, palette=palette),
                ((f"This run minus pin {pin.number}, each over its mean cost.",),),
                square=True,
            )
        runs = {f"Pin {pin.number}": pin.history for pin in pins}
        colours, key = list(map(_colour, pins)), tuple[Node, ...]()
        if not any(pin.history.last is now.last for pin in pins):
            runs, colours = runs | {"This run": now}, [*colours, LIGHT["ink"]]
            key = " ", line_key("var(--ink)"), "this run"
        return Figure(
            (pins, moment),
            lambda: seqlvq.plot.runs(runs, colours=colours),
            (("Accuracy by epoch.", *key),),
        )


def _table(pins: Sequence[Pin]) -> str:
    def row(pin: Pin) -> dict[str, Any]:
        last = pin.history.last
        return {
            "pin": pin.number,
            "held_out_training_accuracy": last.train.accuracy,
            "test_accuracy": last.test and last.test.accuracy,
            "epoch": last.epoch,
            "data": data_words(pin, pins),
            "settings": settings_words(pin, pins),
        }

    rows = list(map(row, pins))
    return seqlvq.export.table_csv({name: [one[name] for one in rows] for name in rows[0]})


def _colour(pin: Pin) -> str:
    return seqlvq.plot.RUN_COLOURS[pin.number - 1]


def _thumbnail(pin: Pin) -> Node:
    matrix = pin.history.last.costs.matrix
    step = -(-len(matrix) // 32)
    shades = (matrix[::-step, ::-step][::-1, ::-1] / (matrix.max() or 1) * (SHADES - 1)).round()
    paths = (
        el(
            "path",
            d="".join(f"M{x} {y}h1v1h-1z" for y, x in np.argwhere(shades == shade)),
            fill=COST_PALETTE[int(shade * 255 / (SHADES - 1))],
        )
        for shade in np.unique(shades)
    )
    return el("svg", *paths, viewBox=f"0 0 {len(shades)} {len(shades)}")
