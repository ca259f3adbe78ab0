"""The tab's figures, which `seqlvq.plot` draws."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import panel as pn
from bokeh import events, models

import seqlvq

from ....session.state import State
from ....ui.html import Node, el
from ...parts.base import View, caption


@dataclass(frozen=True)
class Figure:
    """A figure to show. It is drawn again only for another `key`."""

    key: tuple[Any, ...]
    draw: Callable[[], Any]
    captions: tuple[tuple[Node, ...], ...]  # the last panels are shown, one for each of these
    square: bool = False
    on_cell: Callable[[dict[str, Any]], object] | None = None  # gets the clicked cell's facts


@dataclass(frozen=True)
class Drawn:
    figure: Figure
    key: tuple[Any, ...]
    plots: list[models.Plot]


class Plots:
    def __init__(self, view: View) -> None:
        self._view = view
        self._panes: list[pn.pane.Bokeh] = []
        self._shown: Drawn | None = None

    def prepare(self, state: State, figure: Figure | None) -> Drawn | None:
        if figure is None:
            return None
        key, shown = (figure.key, state.theme), self._shown
        if shown and shown.key == key:
            return Drawn(figure, key, shown.plots)
        size = round(state.theme.rem * 0.9)
        via = self._view.session.on_loop
        plots = seqlvq.plot.for_page(figure.draw(), dark=state.theme.dark, size=size, via=via)
        plots = plots[-len(figure.captions) :]
        for place, plot in enumerate(plots):
            plot.name = f"tuning-{place}"
            if figure.on_cell:
                plot.on_event(events.Tap, self._tapper(plot, figure.on_cell))
        return Drawn(figure, key, plots)

    def show(self, drawn: Drawn | None) -> list[Node]:
        if drawn is None:
            return []
        self._shown, nodes = drawn, []
        for place, (plot, words) in enumerate(zip(drawn.plots, drawn.figure.captions, strict=True)):
            if place == len(self._panes):
                self._panes.append(pn.pane.Bokeh(sizing_mode="stretch_both", margin=0))
            pane = self._panes[place]
            if pane.object is not plot:
                pane.object = plot
            nodes += [_chart(pane, drawn.figure.square), caption(*words)]
        return nodes

    def _tapper(self, plot: models.Plot, act: Callable[[dict[str, Any]], object]) -> Callable:
        def tap(event: events.Tap) -> None:
            for cells in (renderer.data_source.data for renderer in plot.renderers):
                for row in range(len(cells.get("left", ()))):
                    cell = {name: column[row] for name, column in cells.items()}
                    across = cell["left"] <= event.x <= cell["right"]
                    if across and cell["bottom"] <= event.y <= cell["top"]:
                        self._view.session.attempt(act, cell, control="chart")

        return tap


def _chart(pane: pn.pane.Bokeh, square: bool) -> Node:
    if not square:
        return el("div.chart", pane)
    plot = pane.object
    x = plot.min_border_left + plot.min_border_right
    y = plot.min_border_top + plot.min_border_bottom
    return el("div.chart.square", pane, style=f"--x:{x}px;--y:{y}px")
