"""Pinned runs: their curves, the settings in which they differ, and their matrices."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from seqlvq import InputError
from seqlvq.layout import round_up

from ....session.kernel_choice import KernelChoice
from ....session.state import State
from ....session.tuning_state import MOST_PINS, Pin, differing, written
from ....ui.controls import button
from ....ui.html import Node, el
from ....ui.theme import COST_PALETTE, SYMBOL_COLOURS
from ...parts.base import caption
from ...parts.cost_grid import CostGrid
from ...parts.words import percent
from .part import Overlay, Part, line_key

SHADES = 24  # of a thumbnail, each of which is one path


class Pins(Part):
    @cached_property
    def overlay(self) -> Overlay:
        return Overlay("pins")

    @cached_property
    def grid(self) -> CostGrid:
        return CostGrid("difference", self.view.on_tap(lambda *cell: self.store.set(cell=cell)))

    def controls(self, state: State) -> list[Node]:
        return [button("Pin this run", "Keep the run, up to the epoch shown.", self._pin)]

    def _pin(self) -> None:
        state, pins = self.store.state, self.store.state.tuning.pins
        if len(pins) >= MOST_PINS:
            raise InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        number = min(set(range(1, MOST_PINS + 1)) - {pin.number for pin in pins})
        pin = Pin(number, state.history.until(state.snapshot.epoch), state.recipe)
        self.set(pins=(*pins, pin))

    def results(self, state: State) -> list[Node]:
        pins = state.tuning.pins
        if not pins:
            return [el("p.hint", "Pin this run, change a setting, and compare the two here.")]
        names = differing([state.snapshot.settings, *(pin.history.last.settings for pin in pins)])
        rows = (self._row(state, pin, names) for pin in pins)
        return [el("div.column.grow.scroll", *rows)]

    def _row(self, state: State, pin: Pin, names: list[str]) -> Node:
        last, compared = pin.history.last, pin is state.tuning.compared
        part, scores = ("test", last.test) if last.test else ("train", last.train)
        facts = [pin.recipe.data.title] if pin.recipe.data != state.recipe.data else []
        if pin.recipe.driver != state.recipe.driver:
            facts.append((pin.recipe.driver or KernelChoice()).title)
        facts += [f"{name} {written(getattr(last.settings, name))}" for name in names]
        facts += map(str, pin.history.changes)
        text = ", ".join(facts) or "same settings"

        def remove() -> None:
            pins = tuple(other for other in self.store.state.tuning.pins if other is not pin)
            self.set(pins=pins, compared=None)

        title = el(
            "p.cut",
            line_key(_colour(pin)),
            el("b", f"Pin {pin.number}"),
            f" {part} {percent(scores.accuracy)} at epoch {last.epoch}",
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
        drop = button(f"Remove pin {pin.number}", "Forget it.", remove, icon="close", look="icon")
        about = el("div.grow", title, el("p.small.muted.facts", text))
        return el("div.row.pin", compare, about, back, drop)

    def plot(self, state: State) -> list[Node]:
        pins, pin = state.tuning.pins, state.tuning.compared
        if pin and not state.recipe.driver:
            costs = state.snapshot.costs
            if not set(pin.history.last.costs.alphabet) >= set(costs.alphabet):
                return [el("p.hint", f"Pin {pin.number} has other symbols than this run.")]
            change = costs.matrix - pin.history.last.costs.over(costs.alphabet).matrix
            most = round_up(float(np.abs(change).max()))
            chart = self.grid.show(state, change, state.theme.diverging, (-most, most))
            return [chart, caption(f"This run's costs minus pin {pin.number}'s.")]
        if not pins:
            return []
        curves = [(f"Pin {p.number}", _colour(p), _accuracy(p.history.curves)) for p in pins]
        now = _accuracy(state.history.curves)[:, : state.snapshot.epoch + 1]
        chart = self.overlay.show(state, [*curves, ("This run", state.theme["accent"], now)])
        return [chart, caption("Accuracy by epoch; ", line_key("var(--accent)"), "this run")]


def _accuracy(curves: Mapping[str, np.ndarray]) -> np.ndarray:
    return curves["train" if np.isnan(curves["test"][0]) else "test"][None]


def _colour(pin: Pin) -> str:
    return SYMBOL_COLOURS[pin.number - 1]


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
