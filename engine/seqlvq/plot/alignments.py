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
MOST_FLANK = 40
ROOM = 520
LINE = 18  # pixels between the lines of the strip
EDIT, FLANK = "#ffdbe2", "#fbf6e6"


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


def _name(symbol: str | None, blank: str = GAP) -> str:
    return blank if symbol is None else text.printable(symbol_name(symbol))


def _strip(found: Alignment, note: str) -> Any:
    """The columns, wrapped like text; its coordinates are pixels."""
    every = found.shown(MOST_FLANK)
    columns = every[:MOST_COLUMNS]
    costs, kinds = np.array([one.cost for one in columns]), [one.kind for one in columns]
    blanks = [GAP if kind == "edit" else "" for kind in kinds]
    tops = np.array(list(map(_name, (one.top for one in columns), blanks, strict=True)))
    bottoms = np.array(list(map(_name, (one.bottom for one in columns), blanks, strict=True)))
    aligned = np.isin(kinds, ("match", "edit"))
    prices = [
        f"{one.cost:.2g}" if one.kind == "edit" or (one.kind == "match" and one.cost) else ""
        for one in columns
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

    remarks = [note]
    keys = [Key("match", LIGHT["line"], "square"), Key("edit, and its cost", EDIT, "square")]
    if not aligned.all():
        remarks.append(f"the flanks cost {found.flank_cost:.4g}")
        keys.append(Key("flank, not aligned", FLANK, "square"))
    if len(columns) < len(every):
        remarks.append(f"the first {len(columns)} of {len(every):,} columns")
    frame = Frame(
        f"Alignment at distance {found.distance:.4g}",
        note_on(None, *remarks),
        room,
        height,
        Axis("", 0, room, "hidden"),
        Axis("", height, 0, "hidden"),
        keys,
    )
    grounds = [{"match": LIGHT["line"], "edit": EDIT}.get(kind, FLANK) for kind in kinds]
    letters = [
        layers.words(middle[own] - 0.75, y[own] + drop * LINE, names[own].tolist(), ink)
        for own, ink in ((aligned, LIGHT["ink"]), (~aligned, LIGHT["muted"]))
        for names, drop in ((tops, 0.6), (bottoms, 1.55))
        if own.any()
    ]
    return layers.panel(
        frame,
        layers.boxes("Columns", (x, y, x + widths - 1.5, y + 2 * LINE + 2), grounds, cost=costs),
        *letters,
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
    keys = [Key("aligned part" if found.costs.affine else "best path", MARK, "solid")]
    x, y = axis(1, "second sequence"), axis(0, "first sequence")
    drawn, path = [layers.image("Table", values, scale)], found.aligned_path + 0.5
    if named:  # a line would strike the numbers out, so the path's cells are outlined
        outline = 0.46 * np.array([(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1), (np.nan, np.nan)])
        path = (path[:, None] + outline).reshape(-1, 2)
        rows, columns = np.indices(values.shape).reshape(2, -1) + 0.5
        texts = [brief(value, cell > 36) for value in values.ravel().tolist()]
        drawn.extend(layers.numbers(columns, rows, texts, values.ravel(), scale, cell))
    drawn.append(layers.line("Path", path[:, 1], path[:, 0], MARK))
    frame = Frame(title, note, width, height, x, y, keys, scale, names_above=True)
    return layers.panel(frame, *drawn)
