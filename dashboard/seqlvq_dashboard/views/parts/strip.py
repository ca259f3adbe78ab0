"""One alignment, column by column, above a bar for what each column costs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import seqlvq
from seqlvq.data import Symbols
from seqlvq.layout import GAP, symbol_name

from ...session.state import State
from ...ui.html import Node, el
from .pictures import bands, drawn_as, outline
from .words import number

if TYPE_CHECKING:
    from seqlvq import Alignment

MOST_COLUMNS = 500
MOST_FLANK = 12  # columns on either side of the aligned part
_TAGS = {"match": "i", "edit": "i.edit", "flank": "i.flank", "cut": "i.flank"}


def strip(state: State, alignment: Alignment, pair: tuple[Symbols, Symbols]) -> Node:
    kind = drawn_as(state, pair[0])
    every = alignment.shown(None if kind == "chromosomes" else MOST_FLANK)
    columns, costs = every[:MOST_COLUMNS], alignment.costs
    dearest = float(costs.matrix.max()) + costs.opening + costs.extension or 1
    token = not isinstance(pair[0], str)
    cells, letters = [], 0
    for column in columns:
        blank = GAP if column.kind == "edit" else " "
        names = [blank if symbol is None else symbol_name(symbol) for symbol in column[:2]]
        letters += max(map(len, names)) + (1 if token else 0)
        aligned = column.kind in ("match", "edit")
        price = f"costs {column.cost:.3g}" if column.cost else None
        cells.append(
            el(
                _TAGS[column.kind],
                "\n".join(names),
                style=f"--c:{column.cost / dearest * aligned:.2f}",
                title=price if aligned else f"Not aligned; as gaps, this {price or 'is free'}",
            )
        )
    look = ".banded" if kind == "chromosomes" else ".tokens" if token else ""
    look += ".local" if costs.affine else ""
    lines = [el(f"div.letters{look}", *cells, style=f"--letters:{letters or 1}")]
    if kind == "chromosomes":
        for side, sequence in enumerate(pair):
            levels = iter(seqlvq.data.density_levels(sequence).tolist())
            lines.insert(side, bands(None if c[side] is None else next(levels) for c in columns))
    if more := len(every) - len(columns):
        lines.append(el("p.small.muted", f"and {more:,} more columns"))
    if costs.affine:
        flanks = alignment.flank_cost
        parts = f"The aligned part (shaded) costs {number(alignment.distance - flanks)}"
        lines.append(el("p.small.muted.flanks", f"{parts}, and its flanks {number(flanks)}."))
    drawings = map(outline, pair) if kind == "digits" else ()
    return el("div.row", el("div.strip", *lines), *drawings)
