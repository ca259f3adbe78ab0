"""The weights of a blend: at the epoch shown, and over all epochs."""

from functools import cached_property, partial

import numpy as np
from bokeh import models

from seqlvq import BLEND_PARTS
from seqlvq.palette import BLEND_COLOURS

from ...session.state import State
from ...ui.controls import button
from ...ui.glossary import explained
from ...ui.html import Node, el
from ..parts.base import Tab
from ..parts.timeline import Timeline

QUESTION = "Do order, motifs or hidden context tell these classes apart?"
COLOURS = dict(zip(BLEND_PARTS, BLEND_COLOURS, strict=True))


class BlendTab(Tab):
    title = "Blend"
    help = QUESTION
    rest = 0.1  # a chart, which is watched more than read

    @cached_property
    def timeline(self) -> Timeline:
        span = models.DataRange1d(start=0, range_padding=0.1)
        timeline = Timeline("weights", self.on_tap(self.player.show), axis=True, y_range=span)
        timeline.chart.figure.yaxis.formatter = models.NumeralTickFormatter(format="0%")
        first, *_ = [timeline.line(part, COLOURS[part], line_width=2.5) for part in BLEND_PARTS]
        rows = ((part, f"@{{{part}}}{{0%}}") for part in BLEND_PARTS)
        timeline.chart.hover(first, ("epoch", "@epoch"), *rows, mode="vline")
        self._dots = timeline.chart.layer(
            "now", models.Scatter, size=7, fill_color="colour", line_color=None
        )
        return timeline

    def render(self, state: State, _: None) -> list[Node]:
        if not (weights := state.snapshot.model.weights):
            return [self._invitation(state)]
        timeline, epoch = self.timeline, state.snapshot.epoch
        self._dots.show(x=[epoch] * len(weights), y=list(weights.values()), colour=BLEND_COLOURS)
        curves = {name: curve.astype(np.float32) for name, curve in state.history.weights.items()}
        heaviest = BLEND_PARTS[max(weights, key=weights.__getitem__)]
        answer = ("Most weight is on ", el("b", heaviest.sees), ".") if epoch else (QUESTION,)
        bars = el("div.weights", *(cell for part in weights.items() for cell in _bar(*part)))
        side = el("div.column.blend", el("p", *answer), bars)
        return [el("div.pane", side, timeline.show(state, **curves))]

    def _invitation(self, state: State) -> Node:
        if state.recipe.driver:
            return el("p.hint", f"LVQ runs on a kernel ({state.recipe.driver.title}), not a blend.")
        start = partial(self.player.change, blend=True)
        text = "A blend adds k-mer counts and generative kernels to the alignment, and weighs them."
        return el(
            "div.hint.column",
            el("p", el("b", QUESTION), " ", *explained(text)),
            button("Start a blend", "Start a new run on a blend.", start),
        )


def _bar(name: str, weight: float) -> list[Node]:
    part, style = BLEND_PARTS[name], f"--weight:{weight:.1%};--part:{COLOURS[name]}"
    return [
        el("span.cut", name, el("span.muted", f" · {part.sees}"), title=part.help),
        el("b", f"{weight:.0%}"),
        el("span.bar", style=style),
    ]
