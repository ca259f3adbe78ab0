"""One alignment, column by column, above a bar for what each column costs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import seqlvq
from seqlvq.data import Symbols
from seqlvq.layout import GAP, symbol_name

from ...session.state import State
from ...ui.html import Node, el
from .pictures import bands, drawn_as, outline

if TYPE_CHECKING:
    from seqlvq import Alignment

MOST_COLUMNS = 500


def strip(state: State, alignment: Alignment, pair: tuple[Symbols, Symbols]) -> Node:
    columns, costs = alignment.columns[:MOST_COLUMNS], alignment.column_costs.tolist()
    dearest = float(alignment.costs.matrix.max()) or 1
    token = not isinstance(pair[0], str)
    cells, letters = [], 0
    for (top, bottom), cost in zip(columns, costs, strict=False):
        names = [GAP if symbol is None else symbol_name(symbol) for symbol in (top, bottom)]
        letters += max(map(len, names)) + (1 if token else 0)
        cells.append(
            el(
                "i" if top == bottom else "i.edit",
                "\n".join(names),
                style=f"--c:{cost / dearest:.2f}",
                title=f"costs {cost:.3g}" if cost else None,
            )
        )
    kind = drawn_as(state, pair[0])
    look = ".banded" if kind == "chromosomes" else ".tokens" if token else ""
    lines = [el(f"div.letters{look}", *cells, style=f"--letters:{letters or 1}")]
    if kind == "chromosomes":
        for side, sequence in enumerate(pair):
            levels = iter(seqlvq.data.density_levels(sequence).tolist())
            lines.insert(side, bands(None if c[side] is None else next(levels) for c in columns))
    if more := len(costs) - len(columns):
        lines.append(el("p.small.muted", f"and {more:,} more columns"))
    drawings = map(outline, pair) if kind == "digits" else ()
    return el("div.row", el("div.strip", *lines), *drawings)
