"""The scoring matrix: alone, before and after learning, or with its stability."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from .. import limits
from ..alignment.costs import Costs
from ..data.dataset import Dataset
from ..errors import InputError
from ..layout.grids import MOST_SYMBOLS, common_symbols, entry_places
from ..layout.words import GAP, brief, edit_name, symbol_name
from ..palette import COST_PALETTE, LIGHT, colour_places
from ..selection.stability import Stability
from ..training.history import History
from ..training.run import Run
from ..training.snapshot import Snapshot
from . import layers
from .backends import side_by_side
from .frame import Axis, Frame, Key, Scale, cell_size
from .sources import history_of, model_of, note_on, snapshot_of
from .text import printable

MOST_PANELS = 12
MOST_CLASSES = 8  # that each get a panel


@dataclass(frozen=True)
class Matrix:
    """One panel."""

    title: str
    note: str
    costs: Costs
    symbols: list[str]  # those to show
    doubtful: np.ndarray | None = None
    change: np.ndarray | None = None  # over `symbols`; shown in place of the costs


def costs(
    source: Any,
    *,
    label: Any = None,
    symbols: Iterable[str] | None = None,
    data: Dataset | None = None,
) -> Any:
    """The scoring matrix of a run, snapshot, model, estimator, `Costs` or `Stability`.

    A run and a `Stability` show the start beside the result. A mapping of titles to sources shows
    each one's result, on one colour scale. `label` chooses one class's matrix, `symbols` the rows
    and their order, and `data` names the data behind a source that does not know it.
    """
    chosen = None if symbols is None else list(symbols)
    if isinstance(source, Mapping):
        limits.whole_number("The number of matrices", len(source), 1, MOST_PANELS)
        matrices = [
            replace(
                matrices_of(one, label, chosen, data, most_classes=0)[-1], title=printable(name)
            )
            for name, one in source.items()
        ]
    else:
        matrices = matrices_of(source, label, chosen, data)
    scale = cost_scale(matrices)
    panels = [matrix_panel(one, scale, bar=one is matrices[-1]) for one in matrices]
    return side_by_side(panels, 2 if len(panels) == 4 else 3)


def cost_scale(matrices: list[Matrix]) -> Scale:
    dearest = max(one.costs.over(one.symbols).matrix.max() for one in matrices)
    return Scale("cost", COST_PALETTE, 0, float(dearest) or 1)


def matrices_of(
    source: Any,
    label: Any = None,
    symbols: list[str] | None = None,
    data: Dataset | None = None,
    most_classes: int = MOST_CLASSES,
) -> list[Matrix]:
    """The start, where it is known, and then the result: one matrix, or one for each class."""
    if isinstance(source, Costs):
        shown, remark = choose_symbols(source, symbols, data)
        return [Matrix("Costs", note_on(data, remark), source, shown)]
    if isinstance(source, Stability):
        shown, remark = choose_symbols(source.start, symbols, data, source.usage.sum(axis=1)[:-1])
        note = note_on(data, remark, simulated=source.simulated)
        judged = Matrix("Mean of the refits", note, source.mean, shown, ~source.reliable)
        return [Matrix("Starting costs", note, source.start, shown), judged]

    model, title = model_of(source), "Learned costs"
    known, data = model.costs(), model.landmarks if data is None else data
    if isinstance(source, Run | History | Snapshot):
        snapshot = snapshot_of(source)
        title, data = f"Costs at epoch {snapshot.epoch}", snapshot.experiment.train
        known = known if symbols else known.over(snapshot.experiment.symbols)
    shown, remark = choose_symbols(known, symbols, data)
    note = note_on(data, remark)

    labels = model.classes.tolist() if label is None else [label]
    if len(model.alignment.costs) == 1:
        found = {title: model.costs()}
    elif label is not None or (len(labels) <= most_classes and len(shown) <= 30):
        found = {f"{title}, class {printable(one)}": model.costs(one) for one in labels}
    else:
        found = {f"{title}, mean of the classes": model.costs()}
    if isinstance(source, Run | History):
        found = {"Starting costs": history_of(source).start_costs} | found
    return [Matrix(name, note, one, shown) for name, one in found.items()]


def choose_symbols(
    costs: Costs, symbols: list[str] | None, data: Dataset | None, usage: np.ndarray | None = None
) -> tuple[list[str], str]:
    """The symbols to show, and a remark if some are left out."""
    alphabet, which = costs.alphabet, "chosen"
    if symbols is None:
        if usage is not None:
            rows, which = np.sort(np.argsort(-usage, kind="stable")[:MOST_SYMBOLS]), "most used"
        else:
            rows = common_symbols(alphabet, data.sequences if data else [])
            which = "commonest" if data else "first"
        symbols = [alphabet[row] for row in rows]
    limits.check(len(symbols), MOST_SYMBOLS, "symbols in a figure", "Choose fewer.")
    if not [alphabet.index(symbol) for symbol in symbols]:  # which names an unknown one
        raise InputError("There are no symbols to show.")
    whole = len(symbols) == len(alphabet)
    return symbols, "" if whole else f"the {len(symbols)} {which} of {len(alphabet):,} symbols"


def _affine_note(matrix: Matrix) -> str:
    if matrix.change is not None or not matrix.costs.affine:
        return ""
    return matrix.costs.affine_in_words


def matrix_panel(matrix: Matrix, scale: Scale, bar: bool = True, room: float = 520) -> Any:
    shown = matrix.costs.over(matrix.symbols)
    places = entry_places(len(matrix.symbols))
    values = (shown.matrix if matrix.change is None else matrix.change).ravel()
    x, y = np.tile(places, len(places)), np.repeat(places, len(places))
    end = places[-1] + 0.5
    cell = cell_size(len(places), room, most=max(64, 240 / len(places)))
    colours = np.array(scale.palette)[colour_places(scale.palette, scale.shares(values))]
    numbered, keys = x != y, []
    if matrix.change is not None:
        numbered &= np.abs(values) >= 0.05  # what barely differs needs no number
    if matrix.doubtful is not None:
        doubtful = matrix.costs.laid_over(matrix.doubtful, shown.alphabet).ravel()
        colours[doubtful], numbered = LIGHT["line"], ~doubtful
        keys = [Key("no change beyond doubt", LIGHT["line"], "square")]

    edits = [edit_name(shown, *entry) for entry in product(range(len(places)), repeat=2)]
    texts = [brief(value, cell > 44) for value in values[numbered].tolist()]
    what = "cost" if matrix.change is None else "difference"
    names, across = [*map(symbol_name, matrix.symbols), "gap"], "replaced by"
    if cell < 32 and all(len(symbol) == 1 for symbol in matrix.symbols):
        names[-1], across = GAP, f"replaced by ({GAP} is a gap)"
    frame = Frame(
        matrix.title,
        note_on(None, matrix.note, _affine_note(matrix)),
        cell * (end + 0.5),
        cell * (end + 0.5),
        Axis.named(across, -0.5, end, places, names),
        Axis.named("symbol", end, -0.5, places, names),
        keys,
        scale if bar else None,
        names_above=True,
    )
    return layers.panel(
        frame,
        layers.cells("Costs", x, y, colours, {"edit": edits, what: values}, cell),
        *layers.numbers(x[numbered], y[numbered], texts, values[numbered], scale, cell),
    )
