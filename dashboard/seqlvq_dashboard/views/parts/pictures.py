"""Sequences drawn as what they stand for: chromosomes as bands, digits as outlines."""

from collections.abc import Iterable

import numpy as np

import seqlvq
from seqlvq.data import Symbols

from ...session.state import Selection, State
from ...ui.html import Handler, Node, el
from .base import View
from .words import row_name, spelled

DENSITY_GREYS = ("#fafafa", "#dedede", "#b8b8b8", "#8e8e8e", "#646464", "#3a3a3a", "#111111")


def drawn_as(state: State, sequence: Symbols) -> str:
    """The kind of the data; but a typed sequence with foreign symbols can only be text."""
    return state.recipe.data.kind if set(sequence) <= set(state.train.alphabet) else "text"


def bands(levels: Iterable[int | None]) -> Node:
    """A chromosome from its density levels; None is a gap, in a hue that no band has."""
    shades = ["var(--warm)" if level is None else DENSITY_GREYS[level] for level in levels]
    width = 100 / max(len(shades), 1)
    stops = ",".join(f"{shade} 0 {(k + 1) * width:.1f}%" for k, shade in enumerate(shades))
    return el("div.bands", style=f"background:linear-gradient(90deg,{stops})")


def outline(sequence: Symbols) -> Node:
    points = seqlvq.data.outline(sequence) * (1, -1)
    corner, size = points.min(axis=0) - 1, np.ptp(points, axis=0) + 2
    path = el("path", d="M" + " ".join(f"{x},{y}" for x, y in points.tolist()))
    return el("svg.outline", path, viewBox=" ".join(map(str, [*corner, *size])))


def picture(state: State, sequence: Symbols) -> Node:
    kind = drawn_as(state, sequence)
    if kind == "chromosomes":
        return bands(seqlvq.data.density_levels(sequence).tolist())
    return outline(sequence) if kind == "digits" else el("span.mono.cut", spelled(sequence))


def sequence_item(view: View, state: State, part: str, row: int, *nodes: Node) -> Node:
    """A line of a list, which selects its sequence when clicked."""
    name = row_name(state, part, row)
    choose = view.on_run(lambda _: view.store.select(Selection(part, row)))
    return el(
        "button.item",
        *nodes,
        on=Handler(f"{part} {row}", choose),
        aria_label=name,
        title=f"Explain {name[0].lower()}{name[1:]}.",
    )
