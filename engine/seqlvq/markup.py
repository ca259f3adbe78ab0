"""The HTML that a notebook shows for a cell's value. A plain string is always text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np

from . import palette

MOST_ROWS = 12
MOST_CLASSES = 30
MOST_SYMBOLS = 30
MOST_COLUMNS = 300
MOST_FLANK = 20  # columns on either side of an alignment's aligned part
MOST_LETTERS = 70
_CELL = "padding:.2em .7em;white-space:pre;text-align:left"


class Html(str):
    """Markup that is ready, and is not escaped again."""


def _tag(name: str, style: str, *content: object) -> Html:
    inside = "".join(part if isinstance(part, Html) else escape(str(part)) for part in content)
    return Html(f'<{name} style="{style}">{inside}</{name}>')


def card(title: str, *parts: Html, simulated: bool = False) -> str:
    """A title above its parts. The classes keep Jupyter from reading `$` as mathematics."""
    head = _tag("b", "", title, " (simulated data)" if simulated else "")
    body = _tag("div", "overflow-x:auto", head, *parts)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def line(*content: object) -> Html:
    return _tag("div", "margin:.3em 0", *content)


def rest(total: int, shown: int, what: str) -> Html:
    """Word of what was left out, if anything was."""
    return line(f"and {total - shown:,} more {what}") if total > shown else Html()


def class_tag(label: object, position: int) -> Html:
    dot = _tag("span", f"color:{palette.class_colour(position)}", "● ")
    return _tag("span", "", dot, label)


def sequence(symbols: Sequence[str]) -> Html:
    """The start of a sequence, as one would type it."""
    text = ("" if isinstance(symbols, str) else " ").join(symbols[: MOST_LETTERS + 1])
    return _tag("code", "", text if len(text) <= MOST_LETTERS else f"{text[:MOST_LETTERS]}…")


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> Html:
    lines = [[_tag("th", _CELL, heading) for heading in headings]]
    lines += [[_tag("td", _CELL, cell) for cell in row] for row in rows]
    return _tag("table", "margin:.4em 0", *(_tag("tr", "", *cells) for cells in lines))


def sequences_by_class(
    sequences: Sequence[Sequence[str]], labels: Any, classes: np.ndarray
) -> Html:
    """For each class its size, its lengths and its first sequence. `labels` may be None."""
    lengths, rows = np.array([len(one) for one in sequences]), []
    groups = [
        (class_tag(label, position), np.flatnonzero(labels == label))
        for position, label in enumerate(classes[:MOST_CLASSES].tolist())
    ]
    if labels is None and len(sequences):
        groups = [(Html("no labels"), np.arange(len(sequences)))]
    for name, own in groups:
        span = " to ".join(f"{n:,}" for n in sorted({lengths[own].min(), lengths[own].max()}))
        rows.append((name, f"{len(own):,}", span, sequence(sequences[own[0]])))
    found = table(("class", "sequences", "length", "first sequence"), rows)
    return Html(found + rest(len(classes), MOST_CLASSES, "classes"))


def cost_table(names: Sequence[str], matrix: np.ndarray) -> Html:
    """A scoring matrix in the colours of the page. A large one keeps its start and its gap."""
    kept = [*range(min(len(names) - 1, MOST_SYMBOLS)), len(names) - 1]
    values = matrix[np.ix_(kept, kept)]
    shares = values / (matrix.max() or 1)
    grounds = palette.colour_places(palette.COST_PALETTE, shares)
    inks = np.where(palette.is_bright(palette.COST_PALETTE, shares), "#000", "#fff")
    square = "width:3.2em;min-width:3.2em;height:3.2em;padding:0;text-align:center"
    upright = "writing-mode:vertical-rl;" if any(len(names[k]) > 3 for k in kept) else ""

    def cell(row: int, column: int) -> Html:
        colours = f"background:{palette.COST_PALETTE[grounds[row, column]]}"
        value = values[row, column]
        text = f"{value:.2g}" if value < 1 else f"{value:.3g}"
        return _tag("td", f"{square};{colours};color:{inks[row, column]}", text)

    heads = (_tag("span", f"{upright}white-space:pre", names[k]) for k in kept)
    top = "padding:.2em 0;text-align:center;vertical-align:bottom"
    lines = [[_tag("th", ""), *(_tag("th", top, head) for head in heads)]]
    for row, k in enumerate(kept):
        lines.append([_tag("th", _CELL, names[k]), *(cell(row, c) for c in range(len(kept)))])
    rows = (_tag("tr", "background:none", *cells) for cells in lines)
    grid = _tag("table", "margin:.4em 0;table-layout:auto;font-size:.85em", *rows)
    return Html(grid + rest(len(names), len(kept), "symbols"))


def strip(columns: Sequence[tuple[str | None, str | None, float, str]]) -> Html:
    """`Alignment.shown`, wrapped like text. Edits are shaded, and flanks faint."""
    cells = []
    for top, bottom, cost, kind in columns[:MOST_COLUMNS]:
        ground = {"match": "", "edit": f"background:{palette.MARK}38;"}.get(kind, "opacity:.45;")
        blank = "–" if kind == "edit" else " "
        price = _tag("small", "opacity:.7", f"{cost:.2g}" if cost else " ")
        style = f"{ground}display:inline-block;margin:0 1px 4px 0;padding:.1em .3em"
        cells.append(_tag("span", style, f"{top or blank}\n{bottom or blank}\n", price))
    wrapping = "display:flex;flex-wrap:wrap;white-space:pre;text-align:center;font-family:monospace"
    return Html(line(_tag("div", wrapping, *cells)) + rest(len(columns), len(cells), "columns"))
