"""One alignment: its columns, and the table that it is traced through."""

from typing import Any

import numpy as np

from ..alignment.table import Alignment
from ..data.dataset import Dataset
from ..errors import InputError
from ..layout.words import GAP, brief, symbol_name
from ..palette import COST_PALETTE, DISTANCE_PALETTE, LIGHT, MARK
from ..training.explanation import Explanation
from . import layers, text
from .backends import side_by_side
from .frame import LEAST_CELL, Axis, Frame, Key, Scale
from .sources import note_on

MOST_COLUMNS = 300
ROOM = 520
LINE = 18  # pixels between the lines of the strip
EDIT = "#ffdbe2"


def alignment(source: Any, *, cloud: np.ndarray | None = None, data: Dataset | None = None) -> Any:
    """An `Alignment` above its table; of an `Explanation`, that with the nearest exemplar.

    The `cloud` of a `SoftAlignment` takes the table's place. `data` names where the pair is from.
    """
    simulated = isinstance(source, Explanation) and source.simulated
    if isinstance(source, Explanation):
        source = source.right.alignment
        if source is None:
            raise InputError("A model on a kernel aligns nothing.")
    if not isinstance(source, Alignment):
        raise InputError(f"Expected an Alignment or an Explanation, not {type(source).__name__}.")
    if cloud is not None and np.shape(cloud) != source.table.shape:
        raise InputError(f"The cloud has shape {np.shape(cloud)}, the table {source.table.shape}.")
    if not len(source.edits):
        raise InputError("Both sequences are empty, so there is nothing to draw.")
    note = note_on(data, simulated=simulated)
    return side_by_side([_strip(source, note), _table(source, cloud, note)], columns=1)


def _name(symbol: str | None) -> str:
    return GAP if symbol is None else text.printable(symbol_name(symbol))


def _strip(found: Alignment, note: str) -> Any:
    """The columns, wrapped like text; its coordinates are pixels."""
    costs = found.column_costs[:MOST_COLUMNS]
    tops, bottoms = ([_name(pair[side]) for pair in found.columns[: len(costs)]] for side in (0, 1))
    edited = np.not_equal(*found.edits[: len(costs)].T)
    prices = [
        f"{cost:.2g}" if cost or edit else "" for cost, edit in zip(costs, edited, strict=True)
    ]
    widths = np.array(
        [
            max(text.width(top), text.width(bottom), text.width(price, 9), 14) + 6
            for top, bottom, price in zip(tops, bottoms, prices, strict=True)
        ]
    )
    room = max(np.clip(widths.sum() + 1, ROOM / 2, ROOM), widths.max())
    corners, left, line = [], 0.0, 0
    for width in widths:
        if left + width > room:
            left, line = 0, line + 1
        corners.append((left, line * 3.5 * LINE))
        left += width
    x, y = np.transpose(corners)
    middle, height = x + widths / 2, y[-1] + 3 * LINE

    if len(costs) < len(found.edits):
        remark = f"the first {len(costs)} of {len(found.edits):,} columns"
        note = f"{note} · {remark}" if note else remark
    frame = Frame(
        f"Alignment at distance {found.distance:.4g}",
        note,
        room,
        height,
        Axis("", 0, room, "hidden"),
        Axis("", height, 0, "hidden"),
        [Key("match", LIGHT["line"], "square"), Key("edit, and its cost", EDIT, "square")],
    )
    grounds = np.where(edited, EDIT, LIGHT["line"])
    return layers.panel(
        frame,
        layers.boxes("Columns", (x, y, x + widths - 1.5, y + 2 * LINE + 2), grounds, cost=costs),
        layers.words(middle - 0.75, y + 0.6 * LINE, tops, LIGHT["ink"]),
        layers.words(middle - 0.75, y + 1.55 * LINE, bottoms, LIGHT["ink"]),
        layers.words(middle - 0.75, y + 2.6 * LINE, prices, LIGHT["muted"], 9),
    )


def _table(found: Alignment, cloud: np.ndarray | None, note: str) -> Any:
    values = found.table if cloud is None else np.asarray(cloud)
    title, scale = "Table", Scale("distance of the prefixes", COST_PALETTE, 0, values.max() or 1)
    if cloud is not None:
        title, scale = "Likely paths", Scale("chance of a visit", DISTANCE_PALETTE, 0, 1)
    cell = min(ROOM / max(values.shape), 56)
    named = cell >= LEAST_CELL

    def axis(side: int, name: str) -> Axis:
        """Row 0 stands for the empty prefix, so symbol k belongs to row k."""
        count = values.shape[side]
        start, end = (count, 0) if side == 0 else (0, count)
        if named:
            symbols = [_name(pair[side]) for pair in found.columns if pair[side] is not None]
            return Axis.named(name, start, end, np.arange(1, count) + 0.5, symbols)
        ticks = Axis.counting(name, count - 1)
        every = 1 if cell * count > 200 else len(ticks.names) or 1
        places = np.add(ticks.places, 1)[::every]
        return Axis.named(f"position in the {name}", start, end, places, ticks.names[::every])

    height, width = (max(cell * count, 112) for count in values.shape)
    keys = [Key("best path", MARK, "solid")]
    x, y = axis(1, "second sequence"), axis(0, "first sequence")
    drawn, path = [layers.image("Table", values, scale)], found.path + 0.5
    if named:  # a line would strike the numbers out, so the path's cells are outlined
        outline = 0.46 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1), (np.nan, np.nan)])
        path = (path[:, None] + outline).reshape(-1, 2)
        rows, columns = np.indices(values.shape).reshape(2, -1) + 0.5
        texts = [brief(value, cell > 36) for value in values.ravel().tolist()]
        drawn.extend(layers.numbers(columns, rows, texts, values.ravel(), scale, cell))
    drawn.append(layers.line("Path", path[:, 1], path[:, 0], MARK))
    frame = Frame(title, note, width, height, x, y, keys, scale, names_above=True)
    return layers.panel(frame, *drawn)
